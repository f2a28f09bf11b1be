// expect: invalid-launch
// Fills a table of offsets, one per batch and head. The table's shape is used as the block
// shape; 40 x 32 is more than 1024 threads, and nobody checks that the launch was refused.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void fill_offsets(int* table, int heads, int batches, int stride) {
  int head = blockIdx.x * blockDim.x + threadIdx.x;
  int batch = blockIdx.y * blockDim.y + threadIdx.y;
  if (head < heads && batch < batches) table[batch * heads + head] = (batch * heads + head) * stride;
}

int main() {
  const int heads = 40, batches = 32, stride = 96, n = heads * batches;
  int* d_table;
  cudaMalloc(&d_table, n * sizeof(int));
  cudaMemset(d_table, 0, n * sizeof(int));
#ifdef FIXED
  dim3 block(16, 16), grid((heads + 15) / 16, (batches + 15) / 16);
#else
  dim3 block(heads, batches), grid(1, 1);
#endif
  fill_offsets<<<grid, block>>>(d_table, heads, batches, stride);  // FAULT

  std::vector<int> table(n);
  cudaMemcpy(table.data(), d_table, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_table);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && table[i] == i * stride;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
