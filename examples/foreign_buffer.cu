// Memory from another library becomes a buffer, then an array, and is freed after its last use.
#include <cuda_runtime.h>

#include <simcu/simcu.hpp>

__global__ void square(simcu::View<float, 1> values) { values(threadIdx.x) *= values(threadIdx.x); }

simcu::Buffer from_another_library(std::int64_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) throw std::bad_alloc();
  return simcu::Context().foreign_buffer(memory, bytes, std::shared_ptr<void>(memory, cudaFree));
}

int main() {
  const simcu::Buffer buffer = from_another_library(4 * sizeof(float));
  buffer.copy_from_host(std::vector<float>{1, 2, 3, 4});

  const simcu::DeviceArray<float> last_two = buffer.slice(2 * sizeof(float)).as_array<float>(2);
  simcu::launch(square, {1, 2}, last_two);

  for (const float value : buffer.as_array<float>(4).to_vector()) std::cout << value << ' ';
  std::cout << "with " << simcu::Context().bytes_allocated() << " bytes allocated by simcu\n";
}
