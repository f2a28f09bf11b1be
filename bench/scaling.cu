// How the time grows with the work.
// usage: scaling [NAME...]
// Prints `name value` lines: for each kind of work, the time for ten times as much over the time for the original.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "check.h"

namespace {

constexpr int kMostThreads = 100 << 20;
float* data = nullptr;

__global__ void increment(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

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

double seconds_for(void (*work)(int), int count, int times) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < times; ++i) {
    work(count);
    check(cudaDeviceSynchronize());
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median of five rounds. Both sides of a round take about as long, so other load disturbs them alike.
double growth(void (*work)(int), int count) {
  std::vector<double> ratios(5);
  for (double& ratio : ratios) {
    const double small = seconds_for(work, count, 10) / 10;
    ratio = seconds_for(work, 10 * count, 1) / small;
  }
  std::sort(ratios.begin(), ratios.end());
  return ratios[ratios.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> chosen(argv + 1, argv + argc);
  auto grow = [&](const char* name, void (*work)(int), int count) {
    if (chosen.empty() || std::count(chosen.begin(), chosen.end(), name))
      std::printf("%s_x10 %.2f\n", name, growth(work, count));
  };
  check(cudaMalloc(&data, kMostThreads * sizeof(float)));
  check(cudaMemset(data, 0, kMostThreads * sizeof(float)));
  grow("threads", threads, kMostThreads / 100);
  grow("many_threads", threads, kMostThreads / 10);
  grow("launches", launches, 10000);
  grow("allocations", allocations, 10000);
  grow("streams", streams, 1000);
  grow("joined_streams", joined_streams, 1000);
  grow("chained_streams", chained_streams, 1000);
  check(cudaFree(data));
}
