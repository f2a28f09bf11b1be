// Peak memory of the process, beside the device memory that its kernels touch.
// usage: memory [MIB]
// Prints `name value` lines. For each workload, run in a process of its own: the peak in MiB, and the peak over
// the MiB touched.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "check.h"

namespace {

constexpr int kWidth = 8192;

/// Each workload has two arrays.
template <class T>
struct Arrays {
  explicit Arrays(size_t bytes) : count(static_cast<int>(bytes / 2 / sizeof(T))) {
    for (T** array : {&in, &out}) {
      check(cudaMalloc(array, bytes / 2));
      check(cudaMemset(*array, 0, bytes / 2));
    }
  }
  int count;
  T* in;
  T* out;
};

__global__ void saxpy(int n, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}

template <class T>
__global__ void stencil(int height, const T* in, T* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * kWidth + x;
  if (x > 0 && y > 0 && x < kWidth - 1 && y < height - 1)
    out[i] = (in[i - 1] + in[i + 1] + in[i - kWidth] + in[i + kWidth]) / 4;
}

__global__ void invert(const unsigned char* in, unsigned char* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 255 - in[i];
}

__global__ void gather(int n, const float* in, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 2654435761U % n];
}

void run_saxpy(size_t bytes) {
  const Arrays<float> a(bytes);
  saxpy<<<a.count / 256, 256>>>(a.count, a.in, a.out);
}

void run_grid_stride(size_t bytes) {
  const Arrays<float> a(bytes);
  saxpy<<<128, 256>>>(a.count, a.in, a.out);
}

template <class T, int Steps>
void run_stencil(size_t bytes) {
  Arrays<T> a(bytes);
  const int height = a.count / kWidth;
  for (int step = 0; step < Steps; ++step, std::swap(a.in, a.out))
    stencil<<<dim3(kWidth / 16, height / 16), dim3(16, 16)>>>(height, a.in, a.out);
}

void run_bytes(size_t bytes) {
  const Arrays<unsigned char> a(bytes);
  invert<<<a.count / 256, 256>>>(a.in, a.out);
}

void run_gather(size_t bytes) {
  const Arrays<float> a(bytes);
  gather<<<a.count / 256, 256>>>(a.count, a.in, a.out);
}

void measure(const char* name, void (*run)(size_t), size_t mebibytes) {
  const pid_t child = fork();
  if (child == 0) {
    run(mebibytes << 20);
    check(cudaDeviceSynchronize());
    std::exit(0);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) std::exit(1);
  const double peak = usage.ru_maxrss / 1024.0;
  std::printf("%s_peak_mib %.0f\n%s_ratio %.2f\n", name, peak, name, peak / mebibytes);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  const size_t mebibytes = argc > 1 ? std::atoi(argv[1]) : 256;
  measure("saxpy", run_saxpy, mebibytes);
  measure("grid_stride", run_grid_stride, mebibytes);
  measure("stencil", run_stencil<float, 3>, mebibytes);
  measure("bytes", run_bytes, mebibytes);
  measure("byte_stencil", run_stencil<unsigned char, 2>, mebibytes);
  measure("gather", run_gather, mebibytes);
}
