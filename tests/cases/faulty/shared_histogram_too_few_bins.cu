// expect: out-of-bounds
// Builds a histogram of bytes in shared memory. The shift that picks the bin leaves
// 64 possible values, but the shared array has only 32 bins.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int kBins = 32;
#ifdef FIXED
constexpr int kShift = 3;
#else
constexpr int kShift = 2;
#endif

__global__ void histogram(const unsigned char* bytes, int n, int* totals) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[bytes[i] >> kShift], 1);  // FAULT
  __syncthreads();
  if (threadIdx.x < kBins) atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  const int n = 500;
  std::vector<unsigned char> bytes(n);
  std::vector<int> want(kBins, 0), got(kBins);
  for (int i = 0; i < n; ++i) {
    bytes[i] = static_cast<unsigned char>(i * 13 % 256);
    ++want[bytes[i] * kBins / 256];
  }

  unsigned char* d_bytes;
  int* d_totals;
  cudaMalloc(&d_bytes, n);
  cudaMalloc(&d_totals, kBins * sizeof(int));
  cudaMemcpy(d_bytes, bytes.data(), n, cudaMemcpyHostToDevice);
  cudaMemset(d_totals, 0, kBins * sizeof(int));
  histogram<<<(n + 127) / 128, 128>>>(d_bytes, n, d_totals);
  cudaMemcpy(got.data(), d_totals, kBins * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_bytes);
  cudaFree(d_totals);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
