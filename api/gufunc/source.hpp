// The CUDA C++ of a generalised ufunc.
#pragma once

#include <simcu/gufunc.hpp>

#include "api/gufunc/signature.hpp"

namespace simcu::detail {

/// Its kernels take the number of loop positions, and then the operands as `gufunc_loop.hpp` describes.
std::string gufunc_source(const GufuncSignature& signature, const std::string& body, const GufuncOptions& options);

/// The name of the kernel for one type `T`, or for a function that has none.
std::string gufunc_kernel_name(const std::optional<DType>& variant);

}  // namespace simcu::detail
