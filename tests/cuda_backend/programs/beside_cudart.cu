// Linked with NVIDIA's runtime in place of ours. That must take the cuda* call, and neither kind of launch.
#include <iostream>
#include <simcu/simcu.hpp>

__global__ void increment(int* counter) { ++*counter; }

int main() {
  const simcu::DeviceArray<int> counter = simcu::to_device(std::vector<int>{0});
  increment<<<1, 1>>>(counter.data());
  simcu::launch(increment, {1, 1}, counter);
  std::cout << simcu::backend_name() << ' ' << counter.to_vector()[0] << ' ' << cudaGetErrorName(cudaErrorInvalidValue)
            << '\n';
}
