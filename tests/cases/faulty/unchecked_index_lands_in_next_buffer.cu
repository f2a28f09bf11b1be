// expect: out-of-bounds
// Marks a list of slots as taken. One slot number is far past the table and is not checked;
// with buffers placed back to back, the write silently changes the one allocated next.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void mark_taken(int* table, int size, const int* slots, int count) {
  int i = threadIdx.x;
  if (i >= count) return;
  int slot = slots[i];
#ifdef FIXED
  if (slot < 0 || slot >= size) return;
#endif
  table[slot] = 1;  // FAULT
}

int main() {
  const int size = 1024, count = 5, ledger_size = 16384;
  const int slots[count] = {3, 700, 6000, 41, 1023};
  std::vector<int> want(size, 0), table(size), ledger(ledger_size);
  for (int slot : slots)
    if (slot < size) want[slot] = 1;

  int *d_table, *d_ledger, *d_slots;
  cudaMalloc(&d_table, size * sizeof(int));
  cudaMalloc(&d_ledger, ledger_size * sizeof(int));
  cudaMalloc(&d_slots, sizeof(slots));
  cudaMemset(d_table, 0, size * sizeof(int));
  cudaMemset(d_ledger, 0, ledger_size * sizeof(int));
  cudaMemcpy(d_slots, slots, sizeof(slots), cudaMemcpyHostToDevice);
  mark_taken<<<1, 32>>>(d_table, size, d_slots, count);
  cudaMemcpy(table.data(), d_table, size * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(ledger.data(), d_ledger, ledger_size * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_table);
  cudaFree(d_ledger);
  cudaFree(d_slots);

  bool ok = table == want && ledger == std::vector<int>(ledger_size, 0);
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
