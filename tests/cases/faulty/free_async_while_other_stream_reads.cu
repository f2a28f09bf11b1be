// expect: use-after-free|stream-race
// Fills a temporary on one stream and consumes it on another. The temporary is freed on
// the stream that allocated it, which does not wait for the consumer to finish.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void fill_squares(int* temp) { temp[threadIdx.x] = threadIdx.x * threadIdx.x; }

__global__ void add_one(const int* temp, int* out) {
  out[threadIdx.x] = temp[threadIdx.x] + 1;  // FAULT
}

int main() {
  const int n = 256;
  cudaStream_t owner, consumer;
  cudaEvent_t filled, consumed;
  cudaStreamCreate(&owner);
  cudaStreamCreate(&consumer);
  cudaEventCreate(&filled);
  cudaEventCreate(&consumed);

  int *d_temp, *d_out;
  cudaMalloc(&d_out, n * sizeof(int));
  cudaMallocAsync(&d_temp, n * sizeof(int), owner);
  fill_squares<<<1, n, 0, owner>>>(d_temp);
  cudaEventRecord(filled, owner);
  cudaStreamWaitEvent(consumer, filled, 0);
  add_one<<<1, n, 0, consumer>>>(d_temp, d_out);  // FAULT
#ifdef FIXED
  cudaEventRecord(consumed, consumer);
  cudaStreamWaitEvent(owner, consumed, 0);
#endif
  cudaFreeAsync(d_temp, owner);  // FAULT
  cudaDeviceSynchronize();

  std::vector<int> out(n);
  cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_out);
  cudaEventDestroy(filled);
  cudaEventDestroy(consumed);
  cudaStreamDestroy(owner);
  cudaStreamDestroy(consumer);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == i * i + 1;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
