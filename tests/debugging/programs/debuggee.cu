// What test_gdb.py steps through.
#include <cstdio>
#include <numeric>
#include <optional>
#include <simcu/simcu.hpp>
#include <string>

__device__ int bias = 100;
__constant__ float weights[2] = {0.5F, 0.25F};

struct Pair {
  int own;
  int other;
};

__device__ int combine(Pair pair, int factor) {
  const int sum = pair.own + pair.other;  // @combine
  return sum * factor;                    // @combined
}

__global__ void mirror(const int* in, int* out, int factor) {
  __shared__ int tile[8];
  extern __shared__ int spare[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  spare[t] = -in[i];
  tile[t] = in[i];                        // @fill
  __syncthreads();                        // @barrier
  const Pair pair{tile[t], tile[7 - t]};  // @after_barrier
  int total = combine(pair, factor);      // @call
  int last = -1;                          // @constant
  for (int k = 0; k < 2; ++k) {
    total += static_cast<int>(weights[k] * 4);  // @loop
    last = k;                                   // @copy
  }
  out[i] = total + bias + last;  // @result
}

__global__ void scale(simcu::View<float, 2> view, float factor) {
  const unsigned column = threadIdx.x;
  view(blockIdx.x, column) *= factor;  // @scale
}

struct Setting {
  bool on;
  float weight;
};

__global__ void convert(bool flag, int n, Setting given, int* out) {
  const bool positive = n > 0;
  const long wide = -n;
  [[maybe_unused]] const int unused_sum = n + 3;
  [[maybe_unused]] const float unused_product = given.weight * 2;
  const Setting made{positive, given.weight};
  *out = flag && given.on && made.on ? static_cast<int>(wide) + static_cast<int>(made.weight) : 0;  // @converted
}

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  const std::string mode = count > 1 ? words[1] : "";
  if (mode == "early_crash") return *reinterpret_cast<volatile int*>(count);  // @early_crash
  std::vector<int> numbers(32);
  std::iota(numbers.begin(), numbers.end(), 0);
  const simcu::DeviceArray<int> in = simcu::to_device(numbers);
  const simcu::DeviceArray<int> out({32});
  mirror<<<4, 8, 8 * sizeof(int)>>>(in.data(), out.data(), 2);
  convert<<<1, 1>>>(true, 5, Setting{true, 2}, out.data());

  const simcu::DeviceArray<float> matrix = simcu::to_device(std::vector<float>{1, 2, 3, 4, 5, 6}).reshape({2, 3});
  const simcu::DeviceArray<float> turned = matrix.transpose();
  const simcu::Array untyped = in.slice(0, 4, 7);  // NOLINT(cppcoreguidelines-slicing)
  const simcu::DeviceArray<float> empty;
  std::optional<simcu::CaptureFindings> capture;
  if (mode == "captured") capture.emplace();
  simcu::launch(scale, {3, mode == "overflow" || capture ? 3 : 2}, turned, 10.F);
  simcu::synchronize();
  std::puts("launched");  // @host

  // The second half is the host's to use, though its page is protected while the kernel is pending.
  int* managed = nullptr;
  cudaMallocManaged(&managed, 64 * sizeof(int));
  mirror<<<4, 8, 8 * sizeof(int)>>>(in.data(), managed, 2);
  managed[40] = 1;          // @watched
  cudaDeviceSynchronize();  // @after_watched

  if (mode == "host_access") numbers[0] = in.data()[3];                       // @host_access
  if (mode == "crash") numbers[0] = *reinterpret_cast<volatile int*>(count);  // @crash
}
