// Many threads store the same value to one flag (shared and global) without atomics; the flag is
// read only after a barrier or after the kernel. A checker that treats every unordered pair of
// writes as an error reports a race although no order can change the result.
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 8, kThreads = 128, kCount = kBlocks * kThreads;

__global__ void findAbove(const int* in, int limit, int* blockHit, int* anyHit) {
  __shared__ bool hit;
  if (threadIdx.x == 0) hit = false;
  __syncthreads();
  if (in[blockIdx.x * kThreads + threadIdx.x] > limit) {
    hit = true;
    *anyHit = 1;
  }
  __syncthreads();
  if (threadIdx.x == 0) blockHit[blockIdx.x] = hit;
}

int main() {
  std::vector<int> host(kCount);
  for (int i = 0; i < kCount; ++i) host[i] = (i * 7) % 50 + 10 * (i / kThreads);
  int *in, *flags;  // one flag per block, then the global flag
  CHECK(cudaMalloc(&in, kCount * sizeof(int)));
  CHECK(cudaMalloc(&flags, (kBlocks + 1) * sizeof(int)));
  CHECK(cudaMemcpy(in, host.data(), kCount * sizeof(int), cudaMemcpyHostToDevice));
  for (int limit : {-1, 80, 1000}) {  // every thread stores, some do, none does
    int got[kBlocks + 1], want[kBlocks + 1] = {};
    CHECK(cudaMemset(flags + kBlocks, 0, sizeof(int)));
    findAbove<<<kBlocks, kThreads>>>(in, limit, flags, flags + kBlocks);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(got, flags, sizeof got, cudaMemcpyDeviceToHost));
    for (int i = 0; i < kCount; ++i)
      if (host[i] > limit) want[i / kThreads] = want[kBlocks] = 1;
    for (int f = 0; f <= kBlocks; ++f)
      if (got[f] != want[f]) {
        printf("FAIL limit %d: flag %d is %d\n", limit, f, got[f]);
        return 1;
      }
  }
  CHECK(cudaFree(in));
  CHECK(cudaFree(flags));
  puts("PASS");
  return 0;
}
