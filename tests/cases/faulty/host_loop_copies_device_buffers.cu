// expect: host-access
// Keeps a snapshot of a device array before advancing it. The snapshot is taken with a
// plain loop, which runs on the host although both pointers come from cudaMalloc.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void advance_state(int* state) { state[threadIdx.x] = 3 * state[threadIdx.x] + 1; }

static void take_snapshot(int* to, const int* from, int n) {
#ifdef FIXED
  cudaMemcpy(to, from, n * sizeof(int), cudaMemcpyDeviceToDevice);
#else
  for (int i = 0; i < n; ++i) to[i] = from[i];  // FAULT
#endif
}

int main() {
  const int n = 96;
  std::vector<int> start(n), before(n), after(n);
  for (int i = 0; i < n; ++i) start[i] = i + 5;

  int *d_state, *d_snapshot;
  cudaMalloc(&d_state, n * sizeof(int));
  cudaMalloc(&d_snapshot, n * sizeof(int));
  cudaMemcpy(d_state, start.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  take_snapshot(d_snapshot, d_state, n);
  advance_state<<<1, n>>>(d_state);
  cudaMemcpy(before.data(), d_snapshot, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(after.data(), d_state, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_state);
  cudaFree(d_snapshot);

  bool ok = before == start;
  for (int i = 0; i < n; ++i) ok = ok && after[i] == 3 * start[i] + 1;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
