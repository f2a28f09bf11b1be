// expect: out-of-bounds
// Sliding median: each thread sorts its window in a per-thread array. The array has a
// fixed capacity of 8, and the caller asks for a window of 11.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#ifdef FIXED
constexpr int kCapacity = 16;
#else
constexpr int kCapacity = 8;
#endif

__global__ void sliding_median(const int* in, int* out, int window) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sorted[kCapacity];
  for (int filled = 0; filled < window; ++filled) {
    int value = in[i + filled], at = filled;
    for (; at > 0 && sorted[at - 1] > value; --at)  // FAULT
      sorted[at] = sorted[at - 1];                  // FAULT
    sorted[at] = value;                             // FAULT
  }
  out[i] = sorted[window / 2];
}

int main() {
  const int n = 128, window = 11, padded = n + window - 1;
  std::vector<int> in(padded), out(n);
  for (int i = 0; i < padded; ++i) in[i] = i * 29 % 53;

  int *d_in, *d_out;
  cudaMalloc(&d_in, padded * sizeof(int));
  cudaMalloc(&d_out, n * sizeof(int));
  cudaMemcpy(d_in, in.data(), padded * sizeof(int), cudaMemcpyHostToDevice);
  sliding_median<<<n / 64, 64>>>(d_in, d_out, window);
  cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  bool ok = true;
  for (int i = 0; i < n; ++i) {
    std::vector<int> part(in.begin() + i, in.begin() + i + window);
    std::sort(part.begin(), part.end());
    ok = ok && out[i] == part[window / 2];
  }
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
