// Correct programs, with a mark on each barrier, wait and bounds guard that they need.
// usage: mutants PROGRAM [LINE]    runs one without the mark on that line
#include <cstdio>
#include <map>
#include <numeric>
#include <simcu/simcu.hpp>
#include <string>
#include <vector>

__constant__ int device_removed;
int host_removed = 0;

__host__ __device__ bool kept(int line) {
#ifdef __CUDA_ARCH__
  return line != device_removed;
#else
  return line != host_removed;
#endif
}

// The first argument is the kind of finding that the removal must give.
#define NEEDED(kind, statement) \
  if (kept(__LINE__)) statement
#define GUARD(kind, condition) (!kept(__LINE__) || (condition))

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

std::vector<int> on_host(const int* memory, int count) {
  std::vector<int> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(int), cudaMemcpyDeviceToHost);
  return values;
}

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

// program: matmul
constexpr int kTile = 8;

__global__ void multiply(const int* a, const int* b, int* c, int n) {
  __shared__ int left[kTile][kTile];
  __shared__ int right[kTile][kTile];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int row = static_cast<int>(blockIdx.y) * kTile + y;
  const int column = static_cast<int>(blockIdx.x) * kTile + x;
  int sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[y][x] = right[y][x] = 0;
    if (GUARD("out-of-bounds", row < n)) {
      if (GUARD("out-of-bounds", start + x < n)) left[y][x] = a[row * n + start + x];
    }
    if (GUARD("out-of-bounds", column < n)) {
      if (GUARD("out-of-bounds", start + y < n)) right[y][x] = b[(start + y) * n + column];
    }
    NEEDED("shared-race", __syncthreads());
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    NEEDED("shared-race", __syncthreads());
  }
  if (GUARD("out-of-bounds", row < n)) {
    if (GUARD("out-of-bounds|global-race", column < n)) c[row * n + column] = sum;
  }
}

bool matmul() {
  constexpr int kSide = 20;
  const std::vector<int> a = counting(kSide * kSide);
  int* c = on_device(a);
  multiply<<<dim3(3, 3), dim3(kTile, kTile)>>>(on_device(a), on_device(a), c, kSide);
  std::vector<int> expected(a.size());
  for (int i = 0; i < kSide * kSide; ++i) {
    for (int k = 0; k < kSide; ++k) expected[i] += a[i / kSide * kSide + k] * a[k * kSide + i % kSide];
  }
  return on_host(c, kSide * kSide) == expected;
}

// program: scan
__global__ void prefix_sums(int* values, unsigned n) {
  extern __shared__ int sums[];
  const unsigned t = threadIdx.x;
  sums[t] = GUARD("out-of-bounds", t < n) ? values[t] : 0;
  NEEDED("shared-race", __syncthreads());
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    const int before = GUARD("out-of-bounds", t >= step) ? sums[t - step] : 0;
    NEEDED("shared-race", __syncthreads());
    sums[t] += before;
    NEEDED("shared-race", __syncthreads());
  }
  if (GUARD("out-of-bounds", t < n)) values[t] = sums[t];
}

bool scan() {
  std::vector<int> values = counting(100);
  int* sums = on_device(values);
  prefix_sums<<<1, 128, 128 * sizeof(int)>>>(sums, 100);
  std::partial_sum(values.begin(), values.end(), values.begin());
  return on_host(sums, 100) == values;
}

// program: warp_sum
__global__ void sum_by_warps(const int* values, unsigned n, int* total) {
  __shared__ int partial[4][32];
  const unsigned lane = threadIdx.x % 32;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int* own = partial[threadIdx.x / 32];
  int sum = GUARD("out-of-bounds", i < n) ? values[i] : 0;
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    own[lane] = sum;
    NEEDED("shared-race", __syncwarp());
    sum += own[lane ^ distance];
    NEEDED("shared-race", __syncwarp());
  }
  if (lane == 0) own[0] = sum;
  NEEDED("shared-race", __syncthreads());
  if (threadIdx.x == 0) atomicAdd(total, partial[0][0] + partial[1][0] + partial[2][0] + partial[3][0]);
}

bool warp_sum() {
  int* total = on_device(std::vector{0});
  sum_by_warps<<<3, 128>>>(on_device(counting(300)), 300, total);
  return on_host(total, 1)[0] == 300 * 301 / 2;
}

// program: hand_over
__global__ void pass_message(int* message, int* flag, int* received) {
  const unsigned t = threadIdx.x;
  if (blockIdx.x == 0) {
    message[t] = static_cast<int>(t) + 1;
    NEEDED("global-race", __syncthreads());
    if (t != 0) return;
    NEEDED("global-race", __threadfence());
    atomicExch(flag, 1);
  } else {
    if (t == 0) {
      NEEDED("global-race", while (atomicAdd(flag, 0) == 0) continue);
      __threadfence();
    }
    NEEDED("global-race", __syncthreads());
    received[t] = message[t];
  }
}

bool hand_over() {
  const std::vector<int> zeros(64);
  int* received = on_device(zeros);
  pass_message<<<2, 64>>>(on_device(zeros), on_device(zeros), received);
  return on_host(received, 64) == counting(64);
}

// program: locked_sum
__global__ void add_under_lock(int* lock, int* total) {
  NEEDED("global-race", while (atomicCAS(lock, 0, 1) != 0) continue);
  *total += static_cast<int>(blockIdx.x) + 1;
  NEEDED("global-race", __threadfence());
  atomicExch(lock, 0);
}

bool locked_sum() {
  int* total = on_device(std::vector{0});
  add_under_lock<<<6, 1>>>(on_device(std::vector{0}), total);
  return on_host(total, 1)[0] == 21;
}

// program: pipeline
__global__ void twice(const int* in, int* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

// Each stage has a stream and one buffer, which it reuses for every chunk.
bool pipeline() {
  constexpr int kChunk = 1500;
  constexpr int kChunks = 3;
  constexpr std::size_t kBytes = kChunk * sizeof(int);
  cudaStream_t upload, compute, download;
  cudaEvent_t uploaded, computed, downloaded;
  for (cudaStream_t* stream : {&upload, &compute, &download}) cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  for (cudaEvent_t* event : {&uploaded, &computed, &downloaded}) cudaEventCreate(event);
  int *staging, *results, *in, *out;
  cudaMallocHost(&staging, kBytes);
  cudaMallocHost(&results, kChunks * kBytes);
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  for (int first = 0; first < kChunks * kChunk; first += kChunk) {
    NEEDED("stream-race", cudaEventSynchronize(uploaded));
    std::iota(staging, staging + kChunk, first);
    NEEDED("stream-race", cudaStreamWaitEvent(upload, computed));
    cudaMemcpyAsync(in, staging, kBytes, cudaMemcpyHostToDevice, upload);
    cudaEventRecord(uploaded, upload);
    NEEDED("stream-race", cudaStreamWaitEvent(compute, uploaded));
    NEEDED("stream-race", cudaStreamWaitEvent(compute, downloaded));
    twice<<<12, 128, 0, compute>>>(in, out, kChunk);
    cudaEventRecord(computed, compute);
    NEEDED("stream-race", cudaStreamWaitEvent(download, computed));
    cudaMemcpyAsync(results + first, out, kBytes, cudaMemcpyDeviceToHost, download);
    cudaEventRecord(downloaded, download);
  }
  NEEDED("stream-race", cudaStreamSynchronize(download));
  int wrong = 0;
  for (int i = 0; i < kChunks * kChunk; ++i) wrong += results[i] != 2 * i;
  return wrong == 0;
}

// program: managed
bool managed() {
  int* values = nullptr;
  cudaMallocManaged(&values, 100 * sizeof(int));
  std::iota(values, values + 100, 1);
  twice<<<1, 128>>>(values, values, 100);
  NEEDED("stream-race", cudaDeviceSynchronize());
  return values[99] == 200;
}

// program: pooled
bool pooled() {
  cudaStream_t owner, user;
  cudaEvent_t filled, used;
  for (cudaStream_t* stream : {&owner, &user}) cudaStreamCreate(stream);
  for (cudaEvent_t* event : {&filled, &used}) cudaEventCreate(event);
  int* out = on_device(counting(64));
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, 64 * sizeof(int), owner);
  twice<<<1, 64, 0, owner>>>(out, scratch, 64);
  cudaEventRecord(filled, owner);
  NEEDED("stream-race", cudaStreamWaitEvent(user, filled));
  twice<<<1, 64, 0, user>>>(scratch, out, 64);
  cudaEventRecord(used, user);
  NEEDED("use-after-free", cudaStreamWaitEvent(owner, used));
  cudaFreeAsync(scratch, owner);
  return on_host(out, 64)[63] == 256;
}

// program: arrays
__global__ void transpose(simcu::View<const int, 2> in, simcu::View<int, 2> out) {
  __shared__ int tile[kTile][kTile + 1];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned top = blockIdx.y * kTile;
  const unsigned left = blockIdx.x * kTile;
  if (GUARD("out-of-bounds", top + y < in.shape(0))) {
    if (GUARD("out-of-bounds", left + x < in.shape(1))) tile[y][x] = in(top + y, left + x);
  }
  NEEDED("shared-race", __syncthreads());
  if (GUARD("out-of-bounds", left + y < out.shape(0))) {
    if (GUARD("out-of-bounds", top + x < out.shape(1))) out(left + y, top + x) = tile[x][y];
  }
}

bool arrays() {
  const simcu::Stream first, second;
  const simcu::Event turned;
  const simcu::DeviceArray<int> in = simcu::to_device(counting(130), first).reshape({10, 13});
  const simcu::DeviceArray<int> middle({13, 10});
  const simcu::DeviceArray<int> out({10, 13});
  simcu::PinnedVector<int> result(130);
  simcu::launch(transpose, {{2, 2}, {kTile, kTile}, first}, in, middle);
  turned.record(first);
  NEEDED("stream-race", second.wait(turned));
  simcu::launch(transpose, {{2, 2}, {kTile, kTile}, second}, middle, out);
  out.copy_to_host(result, second);
  NEEDED("stream-race", second.synchronize());
  return std::vector<int>(result.begin(), result.end()) == counting(130);
}

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): a fault may end in one
  const std::map<std::string, bool (*)()> programs = {
      {"matmul", matmul},         {"scan", scan},         {"warp_sum", warp_sum}, {"hand_over", hand_over},
      {"locked_sum", locked_sum}, {"pipeline", pipeline}, {"managed", managed},   {"pooled", pooled},
      {"arrays", arrays}};
  host_removed = count > 2 ? std::stoi(words[2]) : 0;
  cudaMemcpyToSymbol(device_removed, &host_removed, sizeof host_removed);
  cudaDeviceSynchronize();
  std::puts(programs.at(words[1])() ? "right" : "wrong");
}
