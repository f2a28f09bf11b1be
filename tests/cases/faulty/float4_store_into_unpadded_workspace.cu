// expect: misaligned
// Doubles a vector four floats at a time into the second part of a workspace. The first
// part is 25 floats long, so the second does not start on a 16-byte boundary.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void double_by_fours(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 v = reinterpret_cast<const float4*>(in)[i];
  float4 twice = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
  reinterpret_cast<float4*>(out)[i] = twice;  // FAULT
}

int main() {
  const int n = 512, scores = 5 * 5;
#ifdef FIXED
  const int offset = (scores + 3) / 4 * 4;
#else
  const int offset = scores;
#endif
  std::vector<float> in(n), out(n);
  for (int i = 0; i < n; ++i) in[i] = 0.5f * i;

  float *d_in, *d_workspace;
  cudaMalloc(&d_in, n * sizeof(float));
  cudaMalloc(&d_workspace, (offset + n) * sizeof(float));
  cudaMemcpy(d_in, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(d_workspace, 0, (offset + n) * sizeof(float));
  double_by_fours<<<n / 4 / 64, 64>>>(d_in, d_workspace + offset);
  cudaMemcpy(out.data(), d_workspace + offset, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_workspace);

  bool ok = true;
  for (int i = 0; i < n; ++i) ok = ok && out[i] == 2 * in[i];
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
