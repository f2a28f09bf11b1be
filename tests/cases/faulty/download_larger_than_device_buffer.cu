// expect: invalid-copy
// Halves a signal's length by adding pairs of samples. The result is copied back with the
// input's byte count, twice what the device buffer holds, and the error is ignored.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void add_pairs(const float* in, float* out, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs) out[i] = in[2 * i] + in[2 * i + 1];
}

int main() {
  const int n = 600, pairs = n / 2;
  const size_t in_bytes = n * sizeof(float), out_bytes = pairs * sizeof(float);
  std::vector<float> in(n), out(n, 0.0f);
  for (int i = 0; i < n; ++i) in[i] = static_cast<float>(i % 19 + 1);

  float *d_in, *d_out;
  cudaMalloc(&d_in, in_bytes);
  cudaMalloc(&d_out, out_bytes);
  cudaMemcpy(d_in, in.data(), in_bytes, cudaMemcpyHostToDevice);
  add_pairs<<<(pairs + 127) / 128, 128>>>(d_in, d_out, pairs);
#ifdef FIXED
  cudaMemcpy(out.data(), d_out, out_bytes, cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(out.data(), d_out, in_bytes, cudaMemcpyDeviceToHost);  // FAULT
#endif
  cudaFree(d_in);
  cudaFree(d_out);

  bool ok = true;
  for (int i = 0; i < pairs; ++i) ok = ok && out[i] == in[2 * i] + in[2 * i + 1];
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
