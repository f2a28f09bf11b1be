// Warp sums over a ragged tail: the mask comes from a ballot, and __shfl_down_sync names source
// lanes outside it, but those undefined values are discarded. A checker that reports the read
// instead of a use is wrong; a simulator that waits for the source lane hangs.
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 2, kThreads = 64, kWarps = kBlocks * kThreads / 32;

__global__ void warpSums(const int* in, int count, int* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  unsigned mask = __ballot_sync(0xffffffffu, i < count);
  if (i < count) {
    int live = __popc(mask), value = in[i];
    for (int delta = 16; delta > 0; delta /= 2) {
      int other = __shfl_down_sync(mask, value, delta);
      if (lane + delta < live) value += other;
    }
    if (lane == 0) sums[i / 32] = value;
  }
  __syncthreads();  // the lanes left out are still alive, waiting here
}

int main() {
  for (int count : {1, 19, 32 + 31, 64 + 5, 128}) {
    std::vector<int> host(count);
    int *in, *sums, got[kWarps], want[kWarps] = {}, used = (count + 31) / 32;
    for (int i = 0; i < count; ++i) want[i / 32] += host[i] = i * 17 % 23 + 1;
    CHECK(cudaMalloc(&in, count * sizeof(int)));
    CHECK(cudaMalloc(&sums, used * sizeof(int)));
    CHECK(cudaMemcpy(in, host.data(), count * sizeof(int), cudaMemcpyHostToDevice));
    warpSums<<<kBlocks, kThreads>>>(in, count, sums);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(got, sums, used * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(sums));
    for (int w = 0; w < used; ++w)
      if (got[w] != want[w]) {
        printf("FAIL count %d warp %d: got %d, want %d\n", count, w, got[w], want[w]);
        return 1;
      }
  }
  puts("PASS");
  return 0;
}
