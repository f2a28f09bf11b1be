// Tail threads (part of a warp, whole warps, one whole block) return before __syncthreads; on
// sm_70 and later a barrier waits only for threads that have not exited. A simulator that counts
// to blockDim hangs, and a naive checker reports barrier divergence.
#include <algorithm>
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 4, kThreads = 128, kCount = 2 * kThreads + 45;

__global__ void reverseEachTile(int* data, int count) {
  __shared__ int tile[kThreads];
  int first = blockIdx.x * kThreads, t = threadIdx.x;
  if (first + t >= count) return;
  int live = min(kThreads, count - first);
  tile[t] = data[first + t];
  __syncthreads();
  int mirrored = tile[live - 1 - t];
  __syncthreads();
  tile[t] = mirrored;
  __syncthreads();
  data[first + t] = 3 * mirrored + tile[(t + 1) % live];
}

int main() {
  std::vector<int> host(kCount), got(kCount);
  for (int i = 0; i < kCount; ++i) host[i] = i * i % 997;
  int* data;
  CHECK(cudaMalloc(&data, kCount * sizeof(int)));
  CHECK(cudaMemcpy(data, host.data(), kCount * sizeof(int), cudaMemcpyHostToDevice));
  reverseEachTile<<<kBlocks, kThreads>>>(data, kCount);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got.data(), data, kCount * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(data));
  for (int first = 0; first < kCount; first += kThreads) {
    int live = std::min(kThreads, kCount - first);
    std::reverse(host.begin() + first, host.begin() + first + live);
    for (int t = 0; t < live; ++t) {
      int want = 3 * host[first + t] + host[first + (t + 1) % live];
      if (got[first + t] != want) {
        printf("FAIL at %d: got %d, want %d\n", first + t, got[first + t], want);
        return 1;
      }
    }
  }
  puts("PASS");
  return 0;
}
