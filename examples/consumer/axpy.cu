#include "axpy.hpp"

namespace {

constexpr int kBlock = 256;

__global__ void axpy_kernel(float a, simcu::View<const float, 1> x, simcu::View<float, 1> y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y.shape(0)) y(i) += a * x(i);
}

}  // namespace

void axpy(float a, const simcu::DeviceArray<float>& x, const simcu::DeviceArray<float>& y) {
  if (y.size() > 0) simcu::launch(axpy_kernel, {(y.size() + kBlock - 1) / kBlock, kBlock}, a, x, y);
}
