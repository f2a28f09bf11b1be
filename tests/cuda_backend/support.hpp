#pragma once

#include <cuda_runtime.h>

#include <boost/test/unit_test.hpp>
#include <simcu/simcu.hpp>
#include <string>

#include "cuda_backend/driver_abi.hpp"
#include "tests/cuda_backend/stand_in/control.hpp"

/// Each test starts with no context, and must leave none current.
struct FreshDevices {
  FreshDevices() { BOOST_REQUIRE(simcu::backend_name() == "cuda" && simcu::device_count() == 2); }
  ~FreshDevices() {
    BOOST_TEST(stand_in::context_depth() == 0);
    for (const int device : {1, 0}) {
      simcu::set_device(device);
      BOOST_TEST(cudaDeviceReset() == cudaSuccess);
    }
  }
};

/// Counts the calls of a driver symbol from now on.
class Calls {
 public:
  explicit Calls(const char* symbol) : symbol_(symbol), before_(stand_in::calls(symbol)) {}
  int operator()() const { return stand_in::calls(symbol_) - before_; }

 private:
  const char* symbol_;
  int before_;
};

inline auto says(const char* words) {
  return [words](const simcu::Error& error) { return std::string(error.what()).find(words) != std::string::npos; };
}
