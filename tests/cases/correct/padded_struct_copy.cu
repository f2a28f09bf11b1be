// Structs with padding and a member that is only sometimes set are copied whole: global to shared
// to global, device to device, then to the host. The unset bytes are never used, so a checker
// that reports on loading or copying them, rather than on use, is wrong.
#include <cstdio>
#include <vector>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 3, kThreads = 64, kCount = kBlocks * kThreads;

struct alignas(16) Record {
  char hasExtra;  // 7 bytes of padding follow
  double weight;
  short id;   // 2 bytes of padding follow
  int extra;  // set only if hasExtra; 8 bytes of padding follow
};
static_assert(sizeof(Record) == 32, "the test relies on padding");

__global__ void fillRecords(Record* records) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  records[i].hasExtra = i % 3 == 0;
  records[i].weight = i * 0.25;
  records[i].id = static_cast<short>(i);
  if (i % 3 == 0) records[i].extra = i * i;
}

__global__ void reverseRecords(const Record* in, Record* out) {
  __shared__ Record tile[kThreads];
  tile[threadIdx.x] = in[blockIdx.x * kThreads + threadIdx.x];
  __syncthreads();
  Record local = tile[kThreads - 1 - threadIdx.x];
  local.weight += 1.0;
  out[(kBlocks - 1 - blockIdx.x) * kThreads + threadIdx.x] = local;
}

int main() {
  const size_t bytes = kCount * sizeof(Record);
  Record *first, *second, *third;
  CHECK(cudaMalloc(&first, bytes));
  CHECK(cudaMalloc(&second, bytes));
  CHECK(cudaMalloc(&third, bytes));
  fillRecords<<<kBlocks, kThreads>>>(first);
  reverseRecords<<<kBlocks, kThreads>>>(first, second);
  CHECK(cudaGetLastError());
  std::vector<Record> got(kCount);
  CHECK(cudaMemcpy(third, second, bytes, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy(got.data(), third, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(first));
  CHECK(cudaFree(second));
  CHECK(cudaFree(third));
  for (int i = 0; i < kCount; ++i) {
    const Record& r = got[kCount - 1 - i];
    bool ok = r.id == i && r.weight == i * 0.25 + 1.0 && r.hasExtra == (i % 3 == 0);
    if (!ok || (r.hasExtra && r.extra != i * i)) {
      printf("FAIL record %d\n", i);
      return 1;
    }
  }
  puts("PASS");
  return 0;
}
