// Static, anonymous-namespace, overloaded, template, functor and extended-lambda kernels, and a
// large by-value struct. A simulator that pairs host stubs with device code by a naive name, packs
// arguments wrongly or shares one argument copy between threads fails to launch or miscomputes.
#include <cstdio>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kThreads = 64, kEntries = 900;
struct alignas(16) Big {
  char tag;
  double scale;
  int table[kEntries];
};  // 3616 bytes
struct Affine {
  short scale, offset;
  __host__ __device__ unsigned operator()(unsigned v) const { return v * scale + offset; }
};

static __global__ void start(unsigned* data) { data[threadIdx.x] = threadIdx.x; }
namespace {
__global__ void bump(unsigned* data, int by) { data[threadIdx.x] += by; }
__global__ void bump(unsigned* data, float by) { data[threadIdx.x] *= static_cast<unsigned>(by); }
}  // namespace
template <class T, int Shift>
__global__ void fold(T* data) {
  data[threadIdx.x] ^= data[threadIdx.x] << Shift;
}
template <class F>
__global__ void applyEach(unsigned* data, F f) {
  data[threadIdx.x] = f(data[threadIdx.x]);
}

__global__ void lookUp(char before, Big big, short after, unsigned* data) {
  big.table[threadIdx.x] += 1000;  // changes this thread's own copy only
  int mine = big.table[threadIdx.x], next = big.table[threadIdx.x + 1], last = big.table[kEntries - 1];
  data[threadIdx.x] += before + big.tag + static_cast<int>(big.scale * mine) + next + last + after;
}

int main() {
  unsigned *data, got[kThreads], salt = 0x5a5a;
  Big big = {'A', 2.0, {}};
  for (int i = 0; i < kEntries; ++i) big.table[i] = 3 * i;
  auto halve = [] __host__ __device__(unsigned v) { return v - v / 2; };
  CHECK(cudaMalloc(&data, sizeof got));
  start<<<1, kThreads>>>(data);
  bump<<<1, kThreads>>>(data, 5);
  bump<<<1, kThreads>>>(data, 3.0f);
  fold<unsigned, 2><<<1, kThreads>>>(data);
  fold<unsigned, 7><<<1, kThreads>>>(data);
  applyEach<<<1, kThreads>>>(data, Affine{11, 13});
  applyEach<<<1, kThreads>>>(data, [=] __device__(unsigned v) { return v ^ salt; });
  applyEach<<<1, kThreads>>>(data, [=] __device__(unsigned v) { return v + salt * threadIdx.x; });
  applyEach<<<1, kThreads>>>(data, halve);
  lookUp<<<1, kThreads>>>(9, big, -4, data);
  big.table[kEntries - 1] = -1;  // arguments were copied at launch
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, data, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(data));
  for (unsigned t = 0; t < kThreads; ++t) {
    unsigned want = (t + 5) * 3;
    want ^= want << 2;
    want ^= want << 7;
    want = halve((Affine{11, 13}(want) ^ salt) + salt * t);
    want += 9 + 'A' + 2 * (3 * t + 1000) + 3 * (t + 1) + 3 * (kEntries - 1) - 4;
    if (got[t] != want) {
      printf("FAIL thread %u: got %u, want %u\n", t, got[t], want);
      return 1;
    }
  }
  puts("PASS");
  return 0;
}
