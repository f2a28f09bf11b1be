// One stream produces and two consume, three times over.
#include <cstdlib>

template <class T>
__global__ void produce(T* values) {
  values[threadIdx.x] = 1;
}
__global__ void consume(const int* values, int* sum) { atomicAdd(sum, values[threadIdx.x]); }

int main(int count, char** /*words*/) {
  cudaStream_t producer = nullptr;
  cudaStream_t consumers[2];
  cudaEvent_t produced = nullptr;
  cudaStreamCreate(&producer);
  for (cudaStream_t& consumer : consumers) cudaStreamCreate(&consumer);
  cudaEventCreate(&produced);
  int* values = nullptr;
  int* sum = nullptr;
  cudaMalloc(&values, sizeof(int) * 3 * 32);
  cudaMalloc(&sum, sizeof(int));
  cudaMemset(sum, 0, sizeof(int));
  for (int* part = values; part != values + 96; part += 32) {
    produce<<<1, 32, 0, producer>>>(part);
    cudaEventRecord(produced, producer);
    for (cudaStream_t consumer : consumers) {
      cudaStreamWaitEvent(consumer, produced);
      consume<<<1, 32, 0, consumer>>>(part, sum);
    }
  }
  int total = 0;
  cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
  if (count > 1) std::abort();
  return total == 192 ? 0 : 1;
}
