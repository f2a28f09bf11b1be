// expect: global-race
// Sums per-sample gradients into one gradient, with one block per sample. Every block
// adds to the same output elements with a plain +=, so updates can be lost.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void sum_over_batch(const float* per_sample, float* gradient) {
  float g = per_sample[blockIdx.x * blockDim.x + threadIdx.x];
#ifdef FIXED
  atomicAdd(&gradient[threadIdx.x], g);
#else
  gradient[threadIdx.x] += g;  // FAULT
#endif
}

int main() {
  const int batch = 6, width = 64, n = batch * width;
  std::vector<float> per_sample(n), want(width, 0.0f), got(width);
  for (int i = 0; i < n; ++i) {
    per_sample[i] = static_cast<float>(i % 11 + 1);  // small integers: any order sums exactly
    want[i % width] += per_sample[i];
  }

  float *d_per_sample, *d_gradient;
  cudaMalloc(&d_per_sample, n * sizeof(float));
  cudaMalloc(&d_gradient, width * sizeof(float));
  cudaMemcpy(d_per_sample, per_sample.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(d_gradient, 0, width * sizeof(float));
  sum_over_batch<<<batch, width>>>(d_per_sample, d_gradient);
  cudaMemcpy(got.data(), d_gradient, width * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_per_sample);
  cudaFree(d_gradient);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
