// Launches that last until the test ends them, however fast the machine is.
#include <cstdio>
#include <string>

__global__ void wait_for_host(const volatile int* flag) {
  while (*flag == 0) continue;
}

__global__ void hang(unsigned* out, unsigned block, unsigned odd) {
  const unsigned long long rounds = blockIdx.x == block && threadIdx.x == 3 ? 1ULL << 62 : 0;
  for (unsigned long long i = 0; i < rounds; ++i) odd = odd * odd + 2;
  out[blockIdx.x * blockDim.x + threadIdx.x] = odd;
}

int main(int /*count*/, char** words) {  // NOLINT(bugprone-exception-escape)
  if (std::string(words[1]) == "hang") {
    unsigned* out = nullptr;
    cudaMalloc(&out, sizeof(unsigned) * 8 * 4);
    hang<<<8, 4>>>(out, std::stoi(words[2]), 1);
  } else {
    int* flag = nullptr;
    cudaMallocHost(&flag, sizeof(int));
    *flag = 0;
    wait_for_host<<<1, 1>>>(flag);
    std::getchar();
    *static_cast<volatile int*>(flag) = 1;
  }
  return cudaDeviceSynchronize();
}
