// The host never blocks: it polls cudaStreamQuery, cudaEventQuery, then a flag set by a host
// function. A simulator that runs work only inside synchronize calls hangs; a checker that does
// not count a successful poll as synchronization reports a false race on the pinned buffer.
#include <atomic>
#include <cstdio>
#include <thread>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 4, kThreads = 64, kCount = kBlocks * kThreads;
struct Report {
  const int* values = nullptr;
  int sum = 0;
  std::atomic<bool> done{false};
};

__global__ void fillRound(int* data, int round) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  data[i] = i * round + 1;
}

static int sumOf(const int* values) {
  int sum = 0;
  for (int i = 0; i < kCount; ++i) sum += values[i];
  return sum;
}

static void CUDART_CB summarize(void* data) {
  Report* report = static_cast<Report*>(data);
  report->sum = sumOf(report->values);
  report->done.store(true);
}

int main() {
  int *host, *data;
  cudaStream_t stream;
  cudaEvent_t event;
  CHECK(cudaMallocHost(&host, kCount * sizeof(int)));
  CHECK(cudaMalloc(&data, kCount * sizeof(int)));
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&event));
  Report report;
  report.values = host;
  for (int round = 1; round <= 3; ++round) {
    fillRound<<<kBlocks, kThreads, 0, stream>>>(data, round);
    CHECK(cudaMemcpyAsync(host, data, kCount * sizeof(int), cudaMemcpyDeviceToHost, stream));
    cudaError_t status = cudaSuccess;
    if (round == 1) {
      while ((status = cudaStreamQuery(stream)) == cudaErrorNotReady) {
      }
    } else if (round == 2) {
      CHECK(cudaEventRecord(event, stream));
      while ((status = cudaEventQuery(event)) == cudaErrorNotReady) {
      }
    } else {
      CHECK(cudaLaunchHostFunc(stream, summarize, &report));
      while (!report.done.load()) std::this_thread::yield();  // no CUDA call in this loop
    }
    CHECK(status);
    int got = round == 3 ? report.sum : sumOf(host), want = round * kCount * (kCount - 1) / 2 + kCount;
    if (got != want) {
      printf("FAIL round %d: got %d, want %d\n", round, got, want);
      return 1;
    }
  }
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaEventDestroy(event));
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFreeHost(host));
  CHECK(cudaFree(data));
  puts("PASS");
  return 0;
}
