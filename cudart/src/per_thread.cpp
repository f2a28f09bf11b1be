// The second symbol of each call that takes a stream; see simcu_cuda/per_thread.h.
#include "cudart/src/call.hpp"

namespace {

template <auto Call, class... Parameters>
cudaError_t with_own_stream(Parameters... arguments) {
  simcu::cudart::default_stream_is_own = true;
  const cudaError_t status = Call(arguments...);
  simcu::cudart::default_stream_is_own = false;
  return status;
}

}  // namespace

// An indirect function lets the template spell out the parameters.
#define SIMCU_SECOND_SYMBOL(name)                                                         \
  [[gnu::used]] static decltype(&name) resolve_##name() { return with_own_stream<name>; } \
  [[gnu::ifunc("resolve_" #name)]] decltype(name) name##_per_thread;
extern "C" {
SIMCU_FOR_EACH_STREAM_CALL(SIMCU_SECOND_SYMBOL)  // NOLINT(bugprone-macro-parentheses)
}
