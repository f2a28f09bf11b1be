// How the time grows with the work.
// usage: scaling [NAME...]
// Prints `name value` lines: for each kind of work, the time for ten times as much over the time for the original.
// `matmul_ms` is a plain time, to compare between values of SIMCU_SIM_WORKERS.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr int kTile = 16;
constexpr int kMostThreads = 10 << 20;
float* data = nullptr;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void increment(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

__global__ void matmul(int n, const float* a, const float* b, float* out) {
  __shared__ float tile_a[kTile][kTile], tile_b[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  float sum = 0;
  for (int t = 0; t < n; t += kTile) {
    tile_a[ty][tx] = a[row * n + t + tx];
    tile_b[ty][tx] = b[(t + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

void threads(int count) { increment<<<count / 256, 256>>>(data); }

void launches(int count) {
  for (int i = 0; i < count; ++i) increment<<<1, 32>>>(data);
}

void allocations(int count) {
  std::vector<float*> arrays(count);
  for (float*& array : arrays) check(cudaMalloc(&array, 1024));
  for (float* array : arrays) check(cudaFree(array));
}

/// Calls `issue` with each of so many new streams, an event and a slice of memory, then waits for each in turn.
template <class Issue>
void in_streams(int count, Issue issue) {
  std::vector<cudaStream_t> streams(count);
  std::vector<cudaEvent_t> events(count);
  for (int i = 0; i < count; ++i) {
    check(cudaStreamCreate(&streams[i]));
    check(cudaEventCreate(&events[i]));
    issue(streams[i], events[i], data + 32 * i);
  }
  for (int i = 0; i < count; ++i) {
    check(cudaStreamSynchronize(streams[i]));
    check(cudaEventDestroy(events[i]));
    check(cudaStreamDestroy(streams[i]));
  }
}

void streams(int count) {
  in_streams(count, [](cudaStream_t stream, cudaEvent_t event, float* slice) {
    check(cudaMemsetAsync(slice, 0, 32 * sizeof(float), stream));
    increment<<<1, 32, 0, stream>>>(slice);
    check(cudaEventRecord(event, stream));
  });
}

void joined_streams(int count) {
  cudaStream_t joined;
  check(cudaStreamCreate(&joined));
  in_streams(count, [&](cudaStream_t stream, cudaEvent_t event, float* slice) {
    increment<<<1, 32, 0, stream>>>(slice);
    check(cudaEventRecord(event, stream));
    check(cudaStreamWaitEvent(joined, event));
  });
  check(cudaStreamDestroy(joined));
}

void chained_streams(int count) {
  cudaEvent_t previous = nullptr;
  in_streams(count, [&](cudaStream_t stream, cudaEvent_t event, float* /*slice*/) {
    if (previous) check(cudaStreamWaitEvent(stream, previous));
    increment<<<1, 32, 0, stream>>>(data);
    check(cudaEventRecord(previous = event, stream));
  });
}

void multiply(int n) {
  matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(n, data, data + n * n, data + 2 * n * n);
}

double best_milliseconds(void (*work)(int), int count) {
  double best = 1e30;
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work(count);
    check(cudaDeviceSynchronize());
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> chosen(argv + 1, argv + argc);
  auto wanted = [&](const char* name) { return chosen.empty() || std::count(chosen.begin(), chosen.end(), name); };
  auto grow = [&](const char* name, void (*work)(int), int count) {
    if (!wanted(name)) return;
    const double small = best_milliseconds(work, count);
    std::printf("%s_x10 %.2f\n", name, best_milliseconds(work, 10 * count) / small);
  };
  check(cudaMalloc(&data, kMostThreads * sizeof(float)));
  check(cudaMemset(data, 0, kMostThreads * sizeof(float)));
  if (wanted("matmul")) std::printf("matmul_ms %.2f\n", best_milliseconds(multiply, 512));
  grow("threads", threads, kMostThreads / 10);
  grow("launches", launches, 10000);
  grow("allocations", allocations, 10000);
  grow("streams", streams, 1000);
  grow("joined_streams", joined_streams, 1000);
  grow("chained_streams", chained_streams, 1000);
  check(cudaFree(data));
}
