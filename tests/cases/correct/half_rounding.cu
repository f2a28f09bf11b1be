// Every half survives a trip through float, and the values around each midpoint round the right way,
// on the host and in a kernel alike.
#include <cuda_fp16.h>

#include <cstdio>

__host__ __device__ bool rounds_well(unsigned short bits) {
  const auto next = static_cast<unsigned short>(bits + 1);
  const float low = __half2float(__ushort_as_half(bits));
  const float high = bits == 0x7bff ? 65536.0F : __half2float(__ushort_as_half(next));
  const float middle = (low + high) / 2;
  auto is = [](__half h, int expected) { return __half_as_ushort(h) == expected; };
  return is(__float2half(low), bits) && is(__float2half(-low), bits | 0x8000) && is(__float2half_ru(low), bits) &&
         is(__float2half(middle), bits % 2 ? next : bits) && is(__double2half(middle * (1 + 1e-12)), next) &&
         is(__double2half(middle * (1 - 1e-12)), bits) && is(__float2half_ru(middle), next) &&
         is(__float2half_rz(middle), bits) && is(__float2half_rd(-middle), next | 0x8000);
}

__global__ void check_all(int* failures) {
  if (!rounds_well(static_cast<unsigned short>(blockIdx.x * blockDim.x + threadIdx.x))) atomicAdd(failures, 1);
}

__global__ void compute(float ulp, __half* total, int* failures) {
  const __half one = 1;
  const __half above = 1 + ulp;
  const __half tie = ulp / 2;
  const __half2 pair = __shfl_xor_sync(~0U, __floats2half2_rn(static_cast<float>(threadIdx.x), 2), 1);
  const bool right = one + tie + tie == one && __half_as_ushort(above + tie) == 0x3c02 &&
                     __half_as_ushort(__hfma(above, 1.5F, -0x1p-24F)) == 0x3e01 &&  // Rounding twice gives 0x3e02.
                     __half2int_rn(pair.x) == static_cast<int>(threadIdx.x ^ 1) && __high2float(pair * pair) == 4 &&
                     __half2short_rz(65504) == 32767 && __hisinf(__half(65504) * above) == 1;
  if (!right) atomicAdd(failures, 1);
  atomicAdd(total + threadIdx.x % 2, one);
}

int main() {
  int* failures = nullptr;
  __half* total = nullptr;
  cudaMallocManaged(&failures, sizeof(int));
  cudaMallocManaged(&total, 2 * sizeof(__half));
  *failures = 0;
  total[0] = total[1] = 0;
  for (unsigned short bits = 0; bits < 0x7c00; ++bits) *failures += !rounds_well(bits);
  check_all<<<0x7c00 / 256, 256>>>(failures);
  compute<<<4, 32>>>(0x1p-10F, total, failures);
  const bool passed =
      cudaDeviceSynchronize() == cudaSuccess && *failures == 0 && total[0] == __half(64) && total[1] == __half(64);
  std::puts(passed ? "PASS" : "FAIL");
  return passed ? 0 : 1;
}
