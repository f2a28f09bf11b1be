// expect: out-of-bounds
// Sums each row of a float matrix in double precision. The launch sizes the dynamic
// shared memory for floats, so it holds only half of the doubles the kernel stores.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void row_sums(const float* matrix, double* sums) {
  extern __shared__ double partial[];
  int t = threadIdx.x;
  partial[t] = matrix[blockIdx.x * blockDim.x + t];  // FAULT
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];  // FAULT
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

int main() {
  const int rows = 4, cols = 128;
  std::vector<float> matrix(rows * cols);
  std::vector<double> want(rows, 0.0), got(rows);
  for (int i = 0; i < rows * cols; ++i) {
    matrix[i] = 0.25f * (i % 23);
    want[i / cols] += matrix[i];
  }

  float* d_matrix;
  double* d_sums;
  cudaMalloc(&d_matrix, rows * cols * sizeof(float));
  cudaMalloc(&d_sums, rows * sizeof(double));
  cudaMemcpy(d_matrix, matrix.data(), rows * cols * sizeof(float), cudaMemcpyHostToDevice);
#ifdef FIXED
  const size_t shared_bytes = cols * sizeof(double);
#else
  const size_t shared_bytes = cols * sizeof(float);
#endif
  row_sums<<<rows, cols, shared_bytes>>>(d_matrix, d_sums);
  cudaMemcpy(got.data(), d_sums, rows * sizeof(double), cudaMemcpyDeviceToHost);
  cudaFree(d_matrix);
  cudaFree(d_sums);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
