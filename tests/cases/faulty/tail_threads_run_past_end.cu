// expect: out-of-bounds
// Clamps negative samples to zero. The grid is rounded up to whole blocks and the kernel
// never compares its index with the length, so the last block runs off the end.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void clamp_negatives(int* samples, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  if (i >= n) return;
#endif
  samples[i] = max(samples[i], 0);  // FAULT
}

int main() {
  const int n = 1000, block = 128;
  std::vector<int> in(n), out(n);
  for (int i = 0; i < n; ++i) in[i] = i * 37 % 101 - 50;

  int* d_samples;
  cudaMalloc(&d_samples, n * sizeof(int));
  cudaMemcpy(d_samples, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  clamp_negatives<<<(n + block - 1) / block, block>>>(d_samples, n);
  cudaMemcpy(out.data(), d_samples, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_samples);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == (in[i] < 0 ? 0 : in[i]);
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
