// expect: barrier-divergence
// Two of four warps mirror a shared table in place, then all warps read it. The barrier between
// their reads and writes is inside their branch, so the other warps wait at a different one.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int kTable = 64, kThreads = 128;

__global__ void mirror_and_spread(const int* in, int* out) {
  __shared__ int table[kTable];
  int t = threadIdx.x;
  if (t < kTable) table[t] = in[t];
  __syncthreads();
#ifdef FIXED
  int opposite = t < kTable ? table[kTable - 1 - t] : 0;
  __syncthreads();
  if (t < kTable) table[t] = opposite;
#else
  if (t < kTable) {
    int opposite = table[kTable - 1 - t];
    __syncthreads();  // FAULT
    table[t] = opposite;
  }
#endif
  __syncthreads();  // FAULT
  out[t] = table[t / 2];
}

int main() {
  std::vector<int> in(kTable), out(kThreads);
  for (int i = 0; i < kTable; ++i) in[i] = 7 * i + 2;

  int *d_in, *d_out;
  cudaMalloc(&d_in, kTable * sizeof(int));
  cudaMalloc(&d_out, kThreads * sizeof(int));
  cudaMemcpy(d_in, in.data(), kTable * sizeof(int), cudaMemcpyHostToDevice);
  mirror_and_spread<<<1, kThreads>>>(d_in, d_out);
  cudaMemcpy(out.data(), d_out, kThreads * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  bool ok = true;
  for (int t = 0; t < kThreads; ++t) ok = ok && out[t] == in[kTable - 1 - t / 2];
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
