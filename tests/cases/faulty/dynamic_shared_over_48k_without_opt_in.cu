// expect: invalid-launch
// Reverses an array through 56 KiB of dynamic shared memory. More than 48 KiB needs an opt-in
// on the kernel; without it the launch is refused, and nobody checks.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void reverse_in_block(int* data, int n) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = staged[n - 1 - i];
}

int main() {
  const int bytes = 56 * 1024, n = bytes / sizeof(int);
  std::vector<int> in(n), out(n);
  for (int i = 0; i < n; ++i) in[i] = 5 * i + 1;

  int* d_data;
  cudaMalloc(&d_data, bytes);
  cudaMemcpy(d_data, in.data(), bytes, cudaMemcpyHostToDevice);
#ifdef FIXED
  cudaFuncSetAttribute(reverse_in_block, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#endif
  reverse_in_block<<<1, 256, bytes>>>(d_data, n);  // FAULT
  cudaMemcpy(out.data(), d_data, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_data);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == in[n - 1 - i];
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
