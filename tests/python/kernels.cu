// One module for all the tests, since each compilation takes seconds.
#include <cassert>
#include <simcu/view.hpp>

struct Particle {
  char tag;
  double mass;
  short counts[3];
};

__global__ void scale(float* a, float k, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) a[i] *= k;
}

extern "C" __global__ void copy(const float* from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }

__global__ void number(simcu::View<int, 2> a) {
  a(blockIdx.x, threadIdx.x) = static_cast<int>(10 * blockIdx.x + threadIdx.x);
}

__global__ void extents(unsigned* out) {
  const unsigned values[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
  for (int i = 0; i < 6; ++i) out[i] = values[i];
}

__global__ void reverse(float* a) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void same_address(const float* a, const float* b, int* out) { *out = a == b; }

__global__ void values(double* out, signed char small, unsigned long long big, float real, bool flag) {
  out[0] = small;
  out[1] = static_cast<double>(big);
  out[2] = real;
  out[3] = flag;
}

__global__ void grow(Particle* particle, Particle by) { particle->mass += by.mass + by.counts[2]; }

__global__ void brighten(uchar3* pixels) { pixels[threadIdx.x].y += 1; }

template <class T>
__global__ void fill(T* a, T value) {
  a[threadIdx.x] = value;
}

// flags[0] tells the host that the kernel runs, and flags[1] lets it end.
__global__ void gate(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) {
  }
}

// With millions of blocks, this takes hours.
__global__ void endless(int* sink) {
  float sum = 0;
  for (int i = 0; i < 100000; ++i) sum += sinf(sum + static_cast<float>(i));
  if (sum > 1e9F) *sink = 1;
}

// With a step of 0, one thread never ends.
__global__ void stuck(int* sink) {
  float sum = 0;
  for (int i = 0; i < 10; i += sink[0]) sum += sinf(sum);
  sink[1] = static_cast<int>(sum);
}

__global__ void collide(int* a) { *a = static_cast<int>(threadIdx.x); }

__global__ void insist(int value) { assert(value > 0); }
