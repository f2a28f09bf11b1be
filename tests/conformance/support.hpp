// What the conformance tests share.
#pragma once

#include <cuda_runtime.h>

#include <boost/test/unit_test.hpp>
#include <initializer_list>
#include <numeric>
#include <simcu/simcu.hpp>
#include <string>
#include <vector>

#define REQUIRE_CUDA(call) BOOST_REQUIRE_EQUAL(call, cudaSuccess)

/// Checks that `call` fails with `status` and leaves it as the last error, which is then cleared.
#define CHECK_CUDA_FAILS(call, status) \
  BOOST_CHECK_EQUAL(call, status);     \
  BOOST_CHECK_EQUAL(cudaGetLastError(), status)

/// Compares two containers element by element.
#define CHECK_SAME(actual, ...) BOOST_CHECK(conformance::same(actual, __VA_ARGS__))

/// Checks that `statement` throws a `Type` whose message holds each of the words that follow.
#define CHECK_THROWS(Type, statement, ...) BOOST_CHECK(conformance::throws<Type>([&] { statement; }, {__VA_ARGS__}))

namespace conformance {

using Verdict = boost::test_tools::assertion_result;

template <class... Parts>
Verdict failure(const Parts&... parts) {
  Verdict verdict(false);
  (verdict.message() << ... << parts);
  return verdict;
}

template <class Actual, class Expected = std::vector<typename Actual::value_type>>
Verdict same(const Actual& actual, const Expected& expected) {
  if (actual.size() != expected.size()) return failure(actual.size(), " elements, not ", expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] != expected[i]) return failure("element ", i, " is ", +actual[i], ", not ", +expected[i]);
  }
  return true;
}

template <class Type, class Statement>
Verdict throws(Statement statement, std::initializer_list<std::string> words) {
  try {
    statement();
  } catch (const Type& error) {
    const std::string message = error.what();
    for (const std::string& word : words) {
      if (message.find(word) == std::string::npos) return failure("'", word, "' is not in: ", message);
    }
    return true;
  }
  return failure("nothing was thrown");
}

template <class T = int>
std::vector<T> counting(std::size_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// `function` of 0, 1, ... up to `count`.
template <class Function>
auto tabulate(int count, Function function) {
  std::vector<decltype(function(0))> values;
  values.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) values.push_back(function(i));
  return values;
}

using simcu::zeros;

/// Launches `kernel` with `count` zeros as its first argument, and returns what it left there.
template <class T, class... Parameters, class... Arguments>
std::vector<T> output_of(void (*kernel)(T*, Parameters...), std::size_t count, const simcu::LaunchConfig& config,
                         const Arguments&... arguments) {
  const simcu::DeviceArray<T> out = zeros<T>(count);
  simcu::launch(kernel, config, out, arguments...);
  return out.to_vector();
}

#ifdef __CUDACC__

template <class T, class Function>
__global__ void store_results(T* out, Function function) {
  const int thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  out[thread] = function(thread);
}

/// What the device lambda `function` returns for each thread of one block.
template <class T, class Function>
std::vector<T> per_thread(int threads, Function function) {
  return output_of(store_results<T, Function>, static_cast<std::size_t>(threads), {1, threads}, function);
}

inline bool device_works() {
  return per_thread<int>(4, [] __device__(int thread) { return thread; }) == counting(4);
}

#endif

}  // namespace conformance
