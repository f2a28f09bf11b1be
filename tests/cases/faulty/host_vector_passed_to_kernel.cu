// expect: invalid-pointer
// Scales each column of a matrix by its own factor. The factors are uploaded, but the
// launch passes the ordinary host vector instead of the device copy.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void scale_columns(float* matrix, const float* factors) {
  float factor = factors[threadIdx.x];  // FAULT
  matrix[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

int main() {
  const int rows = 8, cols = 48, n = rows * cols;
  std::vector<float> matrix(n), factors(cols), out(n);
  for (int i = 0; i < n; ++i) matrix[i] = static_cast<float>(i % 17);
  for (int c = 0; c < cols; ++c) factors[c] = 0.5f * c;

  float *d_matrix, *d_factors;
  cudaMalloc(&d_matrix, n * sizeof(float));
  cudaMalloc(&d_factors, cols * sizeof(float));
  cudaMemcpy(d_matrix, matrix.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(d_factors, factors.data(), cols * sizeof(float), cudaMemcpyHostToDevice);
#ifdef FIXED
  scale_columns<<<rows, cols>>>(d_matrix, d_factors);
#else
  scale_columns<<<rows, cols>>>(d_matrix, factors.data());  // FAULT
#endif
  cudaMemcpy(out.data(), d_matrix, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_matrix);
  cudaFree(d_factors);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == matrix[i] * factors[i % cols];
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
