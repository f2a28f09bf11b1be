// Multiplies matrices again and again, to compare between values of SIMCU_SIM_WORKERS.
// usage: workers SIDE LAUNCHES
// Prints `matmul milliseconds`.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#define GLOBAL
#include "basic/kernels.h"
#include "check.h"

int main(int argc, char** argv) {
  if (argc != 3) return std::fprintf(stderr, "usage: %s SIDE LAUNCHES\n", argv[0]), 2;
  const int side = std::atoi(argv[1]);
  const size_t bytes = sizeof(float) * side * side;
  float* matrices[3];
  for (float*& matrix : matrices) {
    check(cudaMalloc(&matrix, bytes));
    check(cudaMemset(matrix, 0, bytes));
  }
  check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int left = std::atoi(argv[2]); left > 0; --left) {
    matmul<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(side, matrices[0], matrices[1], matrices[2]);
    check(cudaDeviceSynchronize());
  }
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  std::printf("matmul %.1f\n", took.count());
}
