// expect: stream-race
// Uploads on one stream and computes on another. An event is recorded after the upload,
// but the compute stream never waits for it and may read the old contents.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void negate_all(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = -in[i];  // FAULT
}

int main() {
  const int n = 512;
  const size_t bytes = n * sizeof(int);
  int *pinned, *d_in, *d_out;
  cudaMallocHost(&pinned, bytes);
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemset(d_in, 0, bytes);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) pinned[i] = i + 1;

  cudaStream_t upload, compute;
  cudaEvent_t uploaded;
  cudaStreamCreate(&upload);
  cudaStreamCreate(&compute);
  cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming);
  cudaMemcpyAsync(d_in, pinned, bytes, cudaMemcpyHostToDevice, upload);  // FAULT
  cudaEventRecord(uploaded, upload);
#ifdef FIXED
  cudaStreamWaitEvent(compute, uploaded, 0);
#endif
  negate_all<<<n / 128, 128, 0, compute>>>(d_in, d_out);  // FAULT
  cudaDeviceSynchronize();

  std::vector<int> out(n);
  cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);
  cudaEventDestroy(uploaded);
  cudaStreamDestroy(upload);
  cudaStreamDestroy(compute);
  cudaFreeHost(pinned);
  cudaFree(d_in);
  cudaFree(d_out);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == -(i + 1);
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
