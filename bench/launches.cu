// The cost of a launch, whether it overlaps with the host, and whether launches leave memory behind.
// usage: launches [COUNT]
// Prints `name value` lines.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "check.h"

namespace {

__global__ void empty() {}

__global__ void increment(int* counts) { ++counts[threadIdx.x]; }

__global__ void churn(int* out, int steps) {
  unsigned state = threadIdx.x;
  for (int i = 0; i < steps; ++i) state = (state ^ state >> 7) * 2654435761U + 1;
  out[threadIdx.x] = static_cast<int>(state);
}

template <class Action>
double microseconds_for(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// The mean of the best round.
double empty_launch_microseconds(int blocks, int threads) {
  constexpr int kRounds = 50, kLaunches = 200;
  double best = 1e30;
  for (int round = 0; round < kRounds; ++round) {
    best = std::min(best, microseconds_for([&] {
                      for (int i = 0; i < kLaunches; ++i) {
                        empty<<<blocks, threads>>>();
                        check(cudaDeviceSynchronize());
                      }
                    }));
  }
  return best / kLaunches;
}

/// The share of a kernel's time that is left to wait for after the host has slept: 0 if it ran meanwhile.
double share_left_after_sleep(int* out) {
  auto launch = [&] { churn<<<1, 32>>>(out, 1 << 21); };
  auto wait = [] { check(cudaDeviceSynchronize()); };
  launch();
  const double alone = microseconds_for(wait);
  launch();
  std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(4 * alone));
  return microseconds_for(wait) / alone;
}

double resident_mebibytes() {
  double total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * getpagesize() / (1 << 20);
}

/// From the end of the first tenth of the launches to the end of the last.
double growth_mebibytes(int* counts, int launches, bool waits) {
  double early = 0;
  for (int i = 0; i < launches; ++i) {
    if (i == launches / 10) early = resident_mebibytes();
    increment<<<1, 32>>>(counts);
    if (waits) check(cudaDeviceSynchronize());
  }
  const double growth = resident_mebibytes() - early;
  check(cudaDeviceSynchronize());
  return growth;
}

}  // namespace

int main(int argc, char** argv) {
  const int launches = argc > 1 ? std::atoi(argv[1]) : 1000000;
  int* counts = nullptr;
  check(cudaMalloc(&counts, 32 * sizeof(int)));
  check(cudaMemset(counts, 0, 32 * sizeof(int)));
  std::printf("empty_launch_us %.2f\n", empty_launch_microseconds(1, 1));
  std::printf("empty_launch_4x64_us %.2f\n", empty_launch_microseconds(4, 64));
  std::printf("share_left_after_sleep %.3f\n", share_left_after_sleep(counts));
  check(cudaMemset(counts, 0, 32 * sizeof(int)));
  std::printf("growth_with_waits_mib %.2f\n", growth_mebibytes(counts, launches, true));
  std::printf("growth_without_waits_mib %.2f\n", growth_mebibytes(counts, launches, false));
}
