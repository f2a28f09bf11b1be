// expect: stream-race
// Uploads an array in chunks through one pinned staging buffer. The host writes the next
// chunk into the buffer while the previous asynchronous copy may still be reading it.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void triple(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

int main() {
  const int chunks = 4, chunk = 128, n = chunks * chunk;
  const size_t chunk_bytes = chunk * sizeof(int);
  int *staging, *d_data;
  cudaStream_t stream;
  cudaMallocHost(&staging, chunk_bytes);
  cudaMalloc(&d_data, n * sizeof(int));
  cudaStreamCreate(&stream);

  for (int c = 0; c < chunks; ++c) {
    for (int i = 0; i < chunk; ++i) staging[i] = c * chunk + i;  // FAULT
    int* target = d_data + c * chunk;
    cudaMemcpyAsync(target, staging, chunk_bytes, cudaMemcpyHostToDevice, stream);  // FAULT
#ifdef FIXED
    cudaStreamSynchronize(stream);
#endif
  }
  triple<<<chunks, chunk, 0, stream>>>(d_data);
  cudaStreamSynchronize(stream);

  std::vector<int> out(n);
  cudaMemcpy(out.data(), d_data, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaStreamDestroy(stream);
  cudaFreeHost(staging);
  cudaFree(d_data);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == 3 * i;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
