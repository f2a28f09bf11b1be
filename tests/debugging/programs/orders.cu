// Correct programs whose output shows the order in which things ran.
#include <cstdio>
#include <simcu/simcu.hpp>
#include <string>

constexpr int kCount = 8;

__device__ int tickets;
__device__ int order[kCount];

__device__ void sign(unsigned name) { order[atomicAdd(&tickets, 1)] = static_cast<int>(name); }

__global__ void sign_blocks() { sign(blockIdx.x); }
__global__ void sign_warps() {
  if (threadIdx.x % 32 == 0) sign(threadIdx.x / 32);
}
__global__ void sign_as(int name) { sign(name); }

int main(int /*count*/, char** words) {  // NOLINT(bugprone-exception-escape)
  const std::string what = words[1];
  const simcu::Stream streams[kCount];
  if (what == "blocks") sign_blocks<<<kCount, 1>>>();
  if (what == "warps") sign_warps<<<1, 32 * kCount>>>();
  for (int i = 0; i < kCount && what == "streams"; ++i) simcu::launch(sign_as, {1, 1, streams[i]}, i);
  cudaDeviceSynchronize();
  int names[kCount];
  cudaMemcpyFromSymbol(names, order, sizeof names);
  for (const int name : names) std::printf("%d ", name);
}
