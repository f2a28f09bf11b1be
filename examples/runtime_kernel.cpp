// Compiles kernels while the program runs. This file itself needs only a C++ compiler.
#include <simcu/simcu.hpp>

const char* const kSource = R"(
__global__ void axpy(float a, const float* x, float* y) { y[threadIdx.x] += a * x[threadIdx.x]; }

template <class T>
__global__ void fill(simcu::View<T, 1> values, T value) { values(threadIdx.x) = value; }
)";

template <class T>
void print(const std::vector<T>& values) {
  for (const T value : values) std::cout << value << ' ';
  std::cout << '\n';
}

int main() {
  simcu::ModuleOptions options;
  options.kernels = {"fill<int>"};
  const simcu::Module module(kSource, options);

  // Host vectors are copied to the device, and back unless they are const. The 2 becomes a float.
  const std::vector<float> x = {0, 1, 2, 3};
  std::vector<float> y(4, 10);
  simcu::launch(module.kernel("axpy"), {1, 4}, 2, x, y);
  print(y);

  const simcu::DeviceArray<int> sevens({4});
  simcu::launch(module.kernel("fill<int>"), {1, 4}, sevens, 7);
  print(sevens.to_vector());

  try {
    simcu::launch(module.kernel("axpy"), {1, 4}, 2, sevens, y);
  } catch (const simcu::TypeError& error) {
    std::cout << error.what() << '\n';
  }
}
