// __host__ __device__ functions whose bodies depend on __CUDA_ARCH__ (800 when built for sm_80).
// A simulator that compiles the file once, or lets the linker merge the host and device copies
// of an inline function, template or member, runs the wrong body on one side.
#include <cstdio>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

__host__ __device__ __noinline__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}

template <class T>
__host__ __device__ __noinline__ T generation(T base) {
#if !defined(__CUDA_ARCH__)
  return base;
#elif __CUDA_ARCH__ >= 800
  return base + 2;
#else
  return base + 1;
#endif
}

struct Tally {
  int* total;
  __host__ __device__ void addBits(unsigned word) const {
#ifdef __CUDA_ARCH__
    atomicAdd(total, __popc(word));
#else
    for (; word != 0; word >>= 1) *total += word & 1;
#endif
  }
};

constexpr int kThreads = 96;

__global__ void probe(int* out) {
  if (threadIdx.x == 0) {
    out[0] = architecture();
    out[1] = generation(40);
  }
  Tally{out + 2}.addBits(threadIdx.x * 2654435761u);
}

int main() {
  int *out, got[3], bits = 0;
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemset(out, 0, sizeof got));
  probe<<<1, kThreads>>>(out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(out));
  for (unsigned t = 0; t < kThreads; ++t) Tally{&bits}.addBits(t * 2654435761u);
  if (architecture() != 0 || generation(40) != 40) {
    puts("FAIL the host ran a device body");
    return 1;
  }
  if (got[0] != 800 || got[1] != 42) {
    printf("FAIL the device saw %d and %d\n", got[0], got[1]);
    return 1;
  }
  if (got[2] != bits) {
    printf("FAIL bit count: got %d, want %d\n", got[2], bits);
    return 1;
  }
  puts("PASS");
  return 0;
}
