#include "api/ops/assign.hpp"

#include <simcu/error.hpp>

namespace simcu::detail {

void assign(const Array& /*target*/, const Array& /*source*/, const Stream& /*stream*/) {
  throw NotSupported("assign: this needs the built-in kernels");
}

void fill(const Array& /*target*/, const Scalar& /*value*/, const Stream& /*stream*/) {
  throw NotSupported("fill: this needs the built-in kernels");
}

}  // namespace simcu::detail
