// expect: uninitialized
// Adds up several frames, one launch per frame. The running total comes straight from
// cudaMalloc and is never cleared, so the first launch adds to whatever was there.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void add_frame(const float* frame, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) total[i] += frame[i];  // FAULT
}

int main() {
  const int n = 300, frames = 3;
  std::vector<float> in(frames * n), want(n, 0.0f), got(n);
  for (int i = 0; i < frames * n; ++i) {
    in[i] = static_cast<float>(i % 31);
    want[i % n] += in[i];
  }

  float *d_in, *d_total;
  cudaMalloc(&d_in, frames * n * sizeof(float));
  cudaMalloc(&d_total, n * sizeof(float));
  cudaMemcpy(d_in, in.data(), frames * n * sizeof(float), cudaMemcpyHostToDevice);
#ifdef FIXED
  cudaMemset(d_total, 0, n * sizeof(float));
#endif
  for (int f = 0; f < frames; ++f) add_frame<<<(n + 127) / 128, 128>>>(d_in + f * n, d_total, n);
  cudaMemcpy(got.data(), d_total, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_total);

  bool ok = got == want;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
