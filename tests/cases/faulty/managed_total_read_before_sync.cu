// expect: stream-race
// Turns row lengths into row offsets in managed memory. The host reads the last offset,
// the total, right after the launch, without waiting for the kernel that writes it.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void lengths_to_offsets(const int* lengths, int* offsets, int rows) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r > rows) return;
  int sum = 0;
  for (int j = 0; j < r; ++j) sum += lengths[j];
  offsets[r] = sum;  // FAULT
}

int main() {
  const int rows = 100;
  int *lengths, *offsets, want = 0;
  cudaMallocManaged(&lengths, rows * sizeof(int));
  cudaMallocManaged(&offsets, (rows + 1) * sizeof(int));
  for (int r = 0; r <= rows; ++r) offsets[r] = 0;
  for (int r = 0; r < rows; ++r) {
    lengths[r] = r % 7 + 1;
    want += lengths[r];
  }

  lengths_to_offsets<<<2, 64>>>(lengths, offsets, rows);  // FAULT
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  int total = offsets[rows];  // FAULT

  cudaDeviceSynchronize();
  cudaFree(lengths);
  cudaFree(offsets);
  bool ok = total == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
