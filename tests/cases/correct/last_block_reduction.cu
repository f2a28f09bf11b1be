// Single-pass reduction: store a partial, __threadfence, take an atomicInc ticket; the last block
// reads all partials through volatile with no fence of its own. A checker that demands a
// reader-side fence, or does not carry the ordering through __syncthreads, reports a false race.
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 37, kThreads = 64, kCount = 5000;
__device__ unsigned tickets = 0;

__device__ int blockSum(int value) {
  __shared__ int tree[kThreads];
  tree[threadIdx.x] = value;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  return threadIdx.x == 0 ? tree[0] : 0;
}

__global__ void sumAll(const int* in, volatile int* partial, int* total) {
  __shared__ bool isLast;
  int mine = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < kCount; i += kBlocks * kThreads) mine += in[i];
  mine = blockSum(mine);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = mine;
    __threadfence();
    isLast = atomicInc(&tickets, kBlocks - 1) == kBlocks - 1;  // wraps to 0 for the next launch
  }
  __syncthreads();
  if (isLast) {
    int all = blockSum(threadIdx.x < kBlocks ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) *total = all;
  }
}

int main() {
  int *in, *partial, *total;
  CHECK(cudaMalloc(&in, kCount * sizeof(int)));
  CHECK(cudaMalloc(&partial, kBlocks * sizeof(int)));
  CHECK(cudaMalloc(&total, sizeof(int)));
  std::vector<int> host(kCount);
  for (int round = 0; round < 2; ++round) {
    int want = 0, got = 0;
    for (int i = 0; i < kCount; ++i) want += host[i] = (i * 13 + round) % 101 + round;
    CHECK(cudaMemcpy(in, host.data(), kCount * sizeof(int), cudaMemcpyHostToDevice));
    sumAll<<<kBlocks, kThreads>>>(in, partial, total);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
    if (got != want) {
      printf("FAIL round %d: got %d, want %d\n", round, got, want);
      return 1;
    }
  }
  CHECK(cudaFree(in));
  CHECK(cudaFree(partial));
  CHECK(cudaFree(total));
  puts("PASS");
  return 0;
}
