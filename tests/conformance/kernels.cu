// The forms that kernels, their arguments, their callees and device variables can take.
#include <unistd.h>

#include <array>
#include <cstdio>

#include "tests/conformance/support.hpp"

using namespace conformance;

__global__ void external_kernel(int* out) { *out = 1; }
static __global__ void static_kernel(int* out) { *out = 2; }
extern "C" __global__ void c_kernel(int* out) { *out = 3; }

__device__ int device_counter = 5;
__constant__ float coefficients[4] = {1, 2, 3, 4};
__managed__ int managed_total = 7;
static __device__ int static_table[3] = {10, 20, 30};
__device__ int* table_pointer = &static_table[1];

namespace {

// memory.cu and streams.cu each have another kernel of this name and signature.
__global__ void increment(int* values) { *values += 4; }

template <class T, int N>
__global__ void store_constant(T* out) {
  *out = N;
}

template <class T>
__global__ void store_size(std::enable_if_t<std::is_class_v<T>, int>* out) {
  *out = sizeof(T);
}

struct Padded {
  char tag;
  double weight;
  short codes[3];
};

struct alignas(32) Aligned {
  int value;
};

struct Empty {};

__global__ void take_arguments(double* out, char c, Padded padded, Empty /*empty*/, bool flag, Aligned aligned,
                               short s) {
  // Each thread has its own copy.
  padded.codes[2] = static_cast<short>(padded.codes[2] + threadIdx.x);
  out[threadIdx.x] = c + padded.tag + padded.weight + padded.codes[2] + flag + aligned.value + s;
}

__global__ void take_table(int* out, std::array<int, 900> table) { out[threadIdx.x] = table[899 - threadIdx.x]; }

__global__ void store(int* out, int value) { *out = value; }

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int plus_thread(int n) { return n + static_cast<int>(threadIdx.x); }

using Operation = int (*)(int);
__device__ Operation operations[] = {twice, plus_thread};

__global__ void call_pointer(int* out, Operation operation) { out[threadIdx.x] = operation(10); }

struct Polygon {
  [[nodiscard]] __device__ virtual int sides() const { return 3; }
};
struct Square : Polygon {
  [[nodiscard]] __device__ int sides() const override { return 4; }
};

__host__ __device__ bool is_device_code() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__ >= 750;
#else
  return false;
#endif
}

__global__ void count_on_device() { atomicAdd(&device_counter, 1); }
__global__ void add_to_managed() { atomicAdd(&managed_total, 2); }

__global__ void print_formats(int* arguments, const char* text) {
  printf("%d %5u %llx %c|%-4s|%.2f %e %%\n", -1, 2U, 0xabcdef012345ULL, 'x', text, 1.5F, 1e10);
  *arguments = printf("%hd %ld\n", static_cast<short>(-3), 1L << 40);
}

__global__ void print_thread() { printf("<%u>", threadIdx.x); }

/// What `work` writes to the standard output.
template <class Work>
std::string printed_by(Work work) {
  std::FILE* file = std::tmpfile();
  BOOST_REQUIRE(file);
  std::fflush(stdout);
  const int original = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  work();
  cudaDeviceSynchronize();
  std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  close(original);
  std::string text(4096, '\0');
  text.resize(pread(fileno(file), text.data(), text.size(), 0));
  std::fclose(file);
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernels)

BOOST_AUTO_TEST_CASE(kernels_of_every_linkage_resolve) {
  int expected = 0;
  for (const auto kernel : {external_kernel, static_kernel, c_kernel, increment, store_constant<int, 5>}) {
    CHECK_SAME(output_of(kernel, 1, {1, 1}), {++expected});
  }
  CHECK_SAME(output_of(store_constant<double, 6>, 1, {1, 1}), {6});
  CHECK_SAME(output_of(store_size<Padded>, 1, {1, 1}), {24});
}

BOOST_AUTO_TEST_CASE(a_lambda_brings_its_captures) {
  const char small = 3;
  const double large = 0.5;
  const simcu::DeviceArray<int> table = simcu::to_device(counting(3, 10));
  const auto view = table.as_view<1>();
  CHECK_SAME(per_thread<double>(3, [=] __device__(int i) { return small + large * view[i]; }), {8, 8.5, 9});
}

BOOST_AUTO_TEST_CASE(arguments_of_every_size_and_alignment_arrive) {
  CHECK_SAME(output_of(take_arguments, 3, {1, 3}, 'a', Padded{1, 0.5, {0, 0, 200}}, Empty{}, true, Aligned{3000},
                       static_cast<short>(-99)),
             {3200.5, 3201.5, 3202.5});
  std::array<int, 900> table{};
  std::iota(table.begin(), table.end(), 0);
  CHECK_SAME(output_of(take_table, 2, {1, 2}, table), {899, 898});
}

BOOST_AUTO_TEST_CASE(arguments_are_copied_at_the_launch) {
  const simcu::DeviceArray<int> out = zeros<int>(2);
  int* target = out.data();
  int value = 8;
  void* arguments[] = {&target, &value};
  REQUIRE_CUDA(cudaLaunchKernel(store, 1, 1, arguments));
  store<<<1, 1>>>(++target, ++value);
  value = 0;
  CHECK_SAME(out.to_vector(), {8, 9});
}

BOOST_AUTO_TEST_CASE(device_functions_recurse) {
  CHECK_SAME(per_thread<int>(8, [] __device__(int i) { return fibonacci(i); }), {0, 1, 1, 2, 3, 5, 8, 13});
}

BOOST_AUTO_TEST_CASE(device_functions_are_called_through_pointers) {
  CHECK_SAME(per_thread<int>(4, [] __device__(int i) { return operations[i % 2](10); }), {20, 11, 20, 13});
  Operation fetched[2] = {};
  REQUIRE_CUDA(cudaMemcpyFromSymbol(fetched, operations, sizeof fetched));
  CHECK_SAME(output_of(call_pointer, 3, {1, 3}, fetched[1]), {10, 11, 12});
}

BOOST_AUTO_TEST_CASE(objects_made_on_the_device_have_virtual_functions) {
  const auto count_sides = [] __device__(int i) {
    const Polygon triangle;
    const Square square;
    return (i % 2 ? &square : &triangle)->sides();
  };
  CHECK_SAME(per_thread<int>(4, count_sides), {3, 4, 3, 4});
}

BOOST_AUTO_TEST_CASE(only_device_code_sees_an_architecture) {
  BOOST_CHECK(!is_device_code());
  CHECK_SAME(per_thread<int>(1, [] __device__(int) { return is_device_code(); }), {1});
}

BOOST_AUTO_TEST_CASE(a_device_variable_keeps_its_value_between_launches) {
  int value = 0;
  count_on_device<<<2, 10>>>();
  count_on_device<<<1, 5>>>();
  REQUIRE_CUDA(cudaMemcpyFromSymbol(&value, device_counter, sizeof value));
  BOOST_CHECK_EQUAL(value, 30);
}

BOOST_AUTO_TEST_CASE(the_host_writes_constant_memory) {
  const auto read = [] __device__(int i) { return coefficients[i]; };
  CHECK_SAME(per_thread<float>(4, read), {1, 2, 3, 4});
  const float middle[] = {-2, -3};
  REQUIRE_CUDA(cudaMemcpyToSymbol(coefficients, middle, sizeof middle, sizeof(float)));
  CHECK_SAME(per_thread<float>(4, read), {1, -2, -3, 4});
}

BOOST_AUTO_TEST_CASE(a_static_variable_has_an_address_and_a_size) {
  void* address = nullptr;
  std::size_t bytes = 0;
  REQUIRE_CUDA(cudaGetSymbolSize(&bytes, static_table));
  BOOST_CHECK_EQUAL(bytes, sizeof static_table);
  REQUIRE_CUDA(cudaGetSymbolAddress(&address, static_table));
  store<<<1, 1>>>(static_cast<int*>(address), 11);
  CHECK_SAME(per_thread<int>(3, [] __device__(int i) { return table_pointer[i - 1]; }), {11, 20, 30});
}

BOOST_AUTO_TEST_CASE(a_host_variable_is_no_symbol) {
  static const int on_host = 0;
  std::size_t bytes = 0;
  CHECK_CUDA_FAILS(cudaGetSymbolSize(&bytes, on_host), cudaErrorInvalidSymbol);
}

BOOST_AUTO_TEST_CASE(both_sides_use_a_managed_variable_by_name) {
  simcu::synchronize();
  BOOST_CHECK_EQUAL(managed_total, 7);
  managed_total = 100;
  add_to_managed<<<2, 3>>>();
  simcu::synchronize();
  BOOST_CHECK_EQUAL(managed_total, 112);
  store<<<1, 1>>>(&managed_total, 1);
  simcu::synchronize();
  BOOST_CHECK_EQUAL(managed_total, 1);
  int copied = 0;
  REQUIRE_CUDA(cudaMemcpyFromSymbol(&copied, managed_total, sizeof copied, 0, cudaMemcpyDefault));
  BOOST_CHECK_EQUAL(copied, 1);
}

BOOST_AUTO_TEST_CASE(printf_formats_and_counts_its_arguments) {
  const simcu::DeviceArray<int> arguments = zeros<int>(1);
  const simcu::DeviceArray<char> text = simcu::to_device("ab");
  BOOST_CHECK_EQUAL(printed_by([&] { print_formats<<<1, 1>>>(arguments.data(), text.data()); }),
                    "-1     2 abcdef012345 x|ab  |1.50 1.000000e+10 %\n-3 1099511627776\n");
  CHECK_SAME(arguments.to_vector(), {2});
}

BOOST_AUTO_TEST_CASE(each_threads_printf_arrives_whole) {
  const std::string text = printed_by([] { print_thread<<<1, 40>>>(); });
  BOOST_CHECK_EQUAL(text.size(), 150U);
  for (int i = 0; i < 40; ++i) BOOST_CHECK_NE(text.find('<' + std::to_string(i) + '>'), std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
