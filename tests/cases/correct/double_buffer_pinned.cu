// Double buffering in ONE small pinned allocation: the host refills one half while the other
// half's async copy is in flight, and events guard reuse. A checker that tracks host buffers per
// page or per allocation reports a false race; a simulator that copies too late sends wrong data.
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kChunk = 50, kChunks = 12, kCount = kChunk * kChunks;  // both halves: 400 bytes

__global__ void scaleChunk(const int* chunk, int* out) { out[threadIdx.x] = 2 * chunk[threadIdx.x] + 1; }

static int sample(int i) { return i * 31 % 1009; }

int main() {
  int *staging, *chunk, *out;
  cudaStream_t stream;
  cudaEvent_t copied[2];
  CHECK(cudaMallocHost(&staging, 2 * kChunk * sizeof(int)));
  CHECK(cudaMalloc(&chunk, kChunk * sizeof(int)));
  CHECK(cudaMalloc(&out, kCount * sizeof(int)));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (cudaEvent_t& event : copied) CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));

  for (int c = 0; c < kChunks; ++c) {
    int* half = staging + (c % 2) * kChunk;
    CHECK(cudaEventSynchronize(copied[c % 2]));  // returns at once while not yet recorded
    for (int i = 0; i < kChunk; ++i) half[i] = sample(c * kChunk + i);
    CHECK(cudaMemcpyAsync(chunk, half, kChunk * sizeof(int), cudaMemcpyHostToDevice, stream));
    CHECK(cudaEventRecord(copied[c % 2], stream));
    scaleChunk<<<1, kChunk, 0, stream>>>(chunk, out + c * kChunk);
    CHECK(cudaGetLastError());
  }
  CHECK(cudaStreamSynchronize(stream));
  std::vector<int> got(kCount);
  CHECK(cudaMemcpy(got.data(), out, kCount * sizeof(int), cudaMemcpyDeviceToHost));

  for (cudaEvent_t event : copied) CHECK(cudaEventDestroy(event));
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFreeHost(staging));
  CHECK(cudaFree(chunk));
  CHECK(cudaFree(out));
  for (int i = 0; i < kCount; ++i)
    if (got[i] != 2 * sample(i) + 1) {
      printf("FAIL at %d: got %d\n", i, got[i]);
      return 1;
    }
  puts("PASS");
  return 0;
}
