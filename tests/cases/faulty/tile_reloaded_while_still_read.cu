// expect: shared-race
// Ranks each value by counting smaller ones, a shared tile at a time. Nothing stops a fast
// thread from loading the next tile while slower threads still read the current one.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int kTile = 64;

__global__ void rank_values(const int* values, int* ranks, int n) {
  __shared__ int tile[kTile];
  int i = blockIdx.x * kTile + threadIdx.x;
  int mine = values[i], smaller = 0;
  for (int base = 0; base < n; base += kTile) {
    tile[threadIdx.x] = values[base + threadIdx.x];  // FAULT
    __syncthreads();
    for (int j = 0; j < kTile; ++j) smaller += tile[j] < mine;  // FAULT
#ifdef FIXED
    __syncthreads();
#endif
  }
  ranks[i] = smaller;
}

int main() {
  const int n = 3 * kTile;
  std::vector<int> values(n), want(n, 0), got(n);
  for (int i = 0; i < n; ++i) values[i] = i * 71 % 193;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) want[i] += values[j] < values[i];

  int *d_values, *d_ranks;
  cudaMalloc(&d_values, n * sizeof(int));
  cudaMalloc(&d_ranks, n * sizeof(int));
  cudaMemcpy(d_values, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  rank_values<<<n / kTile, kTile>>>(d_values, d_ranks, n);
  cudaMemcpy(got.data(), d_ranks, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
  cudaFree(d_ranks);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
