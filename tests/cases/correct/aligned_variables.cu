// Device variables that ask for more alignment than allocations have get it.
#include <cstdio>

__device__ char odd[3];
alignas(1024) __device__ char wide[5];
alignas(4096) __device__ char wider[5];

int main() {
  void* addresses[3] = {};
  cudaGetSymbolAddress(&addresses[0], odd);
  cudaGetSymbolAddress(&addresses[1], wide);
  cudaGetSymbolAddress(&addresses[2], wider);
  auto is_aligned = [&](int i, size_t bytes) {
    return addresses[i] && reinterpret_cast<size_t>(addresses[i]) % bytes == 0;
  };
  const bool passed = is_aligned(0, 1) && is_aligned(1, 1024) && is_aligned(2, 4096);
  std::puts(passed ? "PASS" : "FAIL");
  return passed ? 0 : 1;
}
