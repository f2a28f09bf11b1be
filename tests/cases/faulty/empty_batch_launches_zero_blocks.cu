// expect: invalid-launch
// Counts even keys batch by batch. One batch is empty, so its grid has no blocks; the launch
// is refused, and the error is left behind unchecked although the count comes out right.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void count_even(const int* keys, int n, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && keys[i] % 2 == 0) atomicAdd(count, 1);
}

int main() {
  const int n = 330, batch_sizes[] = {200, 0, 130};
  std::vector<int> keys(n);
  int want = 0, got = -1;
  for (int i = 0; i < n; ++i) {
    keys[i] = i * i % 37;
    want += keys[i] % 2 == 0;
  }

  int *d_keys, *d_count;
  cudaMalloc(&d_keys, n * sizeof(int));
  cudaMalloc(&d_count, sizeof(int));
  cudaMemcpy(d_keys, keys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_count, 0, sizeof(int));
  int first = 0;
  for (int size : batch_sizes) {
#ifdef FIXED
    if (size == 0) continue;
#endif
    count_even<<<(size + 63) / 64, 64>>>(d_keys + first, size, d_count);  // FAULT
    first += size;
  }
  cudaMemcpy(&got, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_keys);
  cudaFree(d_count);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
