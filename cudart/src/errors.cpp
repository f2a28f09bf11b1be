#include <utility>

#include "cudart/src/call.hpp"

namespace {

struct Description {
  cudaError_t error;
  const char* name;
  const char* text;
};

Description describe(cudaError_t error) {
#define SIMCU_DESCRIPTION(name, value, text) {name, #name, text},
  static constexpr Description kAll[] = {SIMCU_FOR_EACH_ERROR(SIMCU_DESCRIPTION)};
  for (const Description& each : kAll) {
    if (each.error == error) return each;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t cudaGetLastError() {
  return static_cast<cudaError_t>(std::exchange(simcu::detail::last_error(), simcu::ErrorCode::Success));
}

cudaError_t cudaPeekAtLastError() { return static_cast<cudaError_t>(simcu::detail::last_error()); }

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }
