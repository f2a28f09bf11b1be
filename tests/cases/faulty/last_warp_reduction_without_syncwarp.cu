// expect: shared-race
// Finds the minimum of each group of 64 values. The first warp finishes the reduction
// through volatile shared memory and assumes its lanes run in lockstep.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void group_minimum(const int* values, int* minima) {
  __shared__ int storage[64];
  int t = threadIdx.x;
  storage[t] = values[blockIdx.x * 64 + t];
  __syncthreads();
  if (t < 32) {
    volatile int* low = storage;
    for (int step = 32; step > 0; step /= 2) {
      if (t < step) {
        int mine = low[t], other = low[t + step];  // FAULT
        low[t] = min(mine, other);                 // FAULT
      }
#ifdef FIXED
      __syncwarp();
#endif
    }
    if (t == 0) minima[blockIdx.x] = low[0];
  }
}

int main() {
  const int groups = 4, n = groups * 64;
  std::vector<int> values(n), want(groups), got(groups);
  for (int i = 0; i < n; ++i) values[i] = (i * 89 + 40) % 257;
  for (int g = 0; g < groups; ++g) want[g] = *std::min_element(values.begin() + g * 64, values.begin() + (g + 1) * 64);

  int *d_values, *d_minima;
  cudaMalloc(&d_values, n * sizeof(int));
  cudaMalloc(&d_minima, groups * sizeof(int));
  cudaMemcpy(d_values, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  group_minimum<<<groups, 64>>>(d_values, d_minima);
  cudaMemcpy(got.data(), d_minima, groups * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
  cudaFree(d_minima);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
