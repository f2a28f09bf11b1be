// The `params` and `layout` strings of a generalised ufunc.
#pragma once

#include <optional>
#include <simcu/dtype.hpp>
#include <string>
#include <vector>

namespace simcu::detail {

struct GufuncOperand {
  std::string name;
  std::optional<DType> dtype;     ///< Nothing for `T`.
  std::vector<std::size_t> core;  ///< Indices into the dimension names.
};

struct GufuncSignature {
  std::vector<GufuncOperand> operands;  ///< The inputs, then the outputs.
  std::size_t inputs = 0;
  std::vector<std::string> dimensions;
};

/// Throws ValueError, naming `function`. With no `layout`, every operand's is `()`.
GufuncSignature parse_signature(const std::string& function, const std::string& params,
                                const std::optional<std::string>& layout, const std::vector<DType>& types);

/// The C++ spelling of a dtype that an operand may have; null for any other.
const char* cpp_type(const DType& dtype);

}  // namespace simcu::detail
