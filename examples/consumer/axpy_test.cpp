// Host code, so any C++17 compiler builds it. A finding of the simulator fails it too, with exit status 66.
#include "axpy.hpp"

#include <iostream>
#include <vector>

int main() {
  for (const std::size_t size : {0, 1, 256, 1000}) {
    const simcu::DeviceArray<float> y = simcu::to_device(std::vector<float>(size, 1));
    axpy(2, simcu::to_device(std::vector<float>(size, 3)), y);
    if (y.to_vector() != std::vector<float>(size, 7)) {
      std::cerr << "wrong result for " << size << " elements on " << simcu::backend_name() << '\n';
      return 1;
    }
  }
}
