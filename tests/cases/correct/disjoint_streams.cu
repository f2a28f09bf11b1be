// Unordered streams copy, clear and compute on disjoint slices of the same allocations, and all
// read one shared table. A checker that tracks stream accesses per allocation, page or cache
// line, or counts two reads as a conflict, reports a false race.
#include <cstdio>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kStreams = 4, kSlice = 333, kCount = kStreams * kSlice, kTable = 8;

// Takes the base pointers, so the slice cannot be told from the pointer arguments alone.
__global__ void accumulate(const int* in, int* out, const int* table, int first) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kSlice) out[first + i] += in[first + i] * table[i % kTable];
}

int main() {
  const int weights[kTable] = {3, -1, 4, 1, -5, 9, 2, 6};
  int *host, *in, *out, *table;
  CHECK(cudaMallocHost(&host, kCount * sizeof(int)));
  CHECK(cudaMalloc(&in, kCount * sizeof(int)));
  CHECK(cudaMalloc(&out, kCount * sizeof(int)));
  CHECK(cudaMalloc(&table, sizeof weights));
  CHECK(cudaMemcpy(table, weights, sizeof weights, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < kCount; ++i) host[i] = i + 1;

  cudaStream_t streams[kStreams];
  for (int s = 0; s < kStreams; ++s) {
    const int first = s * kSlice;
    const size_t bytes = kSlice * sizeof(int);
    CHECK(cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking));
    CHECK(cudaMemcpyAsync(in + first, host + first, bytes, cudaMemcpyHostToDevice, streams[s]));
    CHECK(cudaMemsetAsync(out + first, 0, bytes, streams[s]));
    accumulate<<<(kSlice + 127) / 128, 128, 0, streams[s]>>>(in, out, table, first);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(host + first, out + first, bytes, cudaMemcpyDeviceToHost, streams[s]));
  }
  for (int s = kStreams - 1; s >= 0; --s) {  // read each slice while the others may be in flight
    CHECK(cudaStreamSynchronize(streams[s]));
    for (int i = 0; i < kSlice; ++i) {
      int at = s * kSlice + i, want = (at + 1) * weights[i % kTable];
      if (host[at] != want) {
        printf("FAIL at %d: got %d, want %d\n", at, host[at], want);
        return 1;
      }
    }
    CHECK(cudaStreamDestroy(streams[s]));
  }
  CHECK(cudaFreeHost(host));
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  CHECK(cudaFree(table));
  puts("PASS");
  return 0;
}
