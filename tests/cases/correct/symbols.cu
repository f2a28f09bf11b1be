// __constant__, __device__ and __managed__ variables, with and without initializers, reached by
// name, by offset and by address. A simulator that confuses the host shadow with the device copy
// gets wrong values; a naive checker calls them uninitialized or outside any allocation.
#include <cstdio>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kThreads = 64;
__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int bias = 7;
__device__ int* biasPointer = &bias;  // initializer needs a device address
__device__ int calls;                 // starts at zero
namespace results {
__device__ int table[kThreads];
}
__managed__ int total = 100;

__global__ void fillTable() {
  int t = threadIdx.x;
  results::table[t] += weights[t % 4] * t + *biasPointer;
  atomicAdd(&calls, 1);
}

__global__ void addToTotal(const int* values) { atomicAdd(&total, values[threadIdx.x]); }

int main() {
  if (total != 100) {
    printf("FAIL managed initializer: %d\n", total);
    return 1;
  }
  total += 11;
  fillTable<<<1, kThreads>>>();
  const int upper[2] = {-5, 9}, newBias = 20;
  int *biasAddress, *tableAddress;
  CHECK(cudaMemcpyToSymbol(weights, upper, sizeof upper, 2 * sizeof(int)));
  CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&biasAddress), bias));
  CHECK(cudaMemcpy(biasAddress, &newBias, sizeof newBias, cudaMemcpyHostToDevice));
  fillTable<<<1, kThreads>>>();
  CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&tableAddress), results::table));
  addToTotal<<<1, kThreads>>>(tableAddress);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int got[kThreads], gotCalls = 0, lastWeight = 0, wantTotal = 111;
  size_t size = 0;
  CHECK(cudaMemcpyFromSymbol(got, results::table, sizeof got));
  CHECK(cudaMemcpyFromSymbol(&gotCalls, calls, sizeof gotCalls));
  CHECK(cudaMemcpyFromSymbol(&lastWeight, weights, sizeof lastWeight, 3 * sizeof(int)));
  CHECK(cudaGetSymbolSize(&size, results::table));
  const int before[4] = {1, 2, 3, 4}, after[4] = {1, 2, -5, 9};
  for (int t = 0; t < kThreads; ++t) {
    int want = (before[t % 4] * t + 7) + (after[t % 4] * t + newBias);
    if (got[t] != want) {
      printf("FAIL table[%d]: got %d, want %d\n", t, got[t], want);
      return 1;
    }
    wantTotal += want;
  }
  if (gotCalls != 2 * kThreads || lastWeight != 9 || size != sizeof got || total != wantTotal) {
    printf("FAIL calls %d, last weight %d, size %zu, total %d\n", gotCalls, lastWeight, size, total);
    return 1;
  }
  puts("PASS");
  return 0;
}
