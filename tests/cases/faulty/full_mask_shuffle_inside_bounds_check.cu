// expect: warp-mask
// Finds the best of 50 scores with warp shuffles. The shuffles sit inside the bounds check with
// a full mask, which names lanes that skip them and stay alive at the block barrier.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

__device__ int warp_maximum(int v) {
  for (int step = 16; step > 0; step /= 2) v = max(v, __shfl_down_sync(0xffffffffu, v, step));  // FAULT
  return v;
}

__global__ void best_score(const int* scores, int n, int* best) {
  __shared__ int per_warp[2];
  int t = threadIdx.x, v = 0;
#ifdef FIXED
  if (t < n) v = scores[t];
  v = warp_maximum(v);
#else
  if (t < n) v = warp_maximum(scores[t]);  // FAULT
#endif
  if (t % 32 == 0) per_warp[t / 32] = v;
  __syncthreads();
  if (t == 0) *best = max(per_warp[0], per_warp[1]);
}

int main() {
  const int n = 50;
  std::vector<int> scores(n);
  for (int i = 0; i < n; ++i) scores[i] = i * 19 % 41 + i;

  int *d_scores, *d_best, best = -1;
  cudaMalloc(&d_scores, n * sizeof(int));
  cudaMalloc(&d_best, sizeof(int));
  cudaMemcpy(d_scores, scores.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  best_score<<<1, 64>>>(d_scores, n, d_best);
  cudaMemcpy(&best, d_best, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_scores);
  cudaFree(d_best);

  bool ok = best == *std::max_element(scores.begin(), scores.end());
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
