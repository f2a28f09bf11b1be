#include <ucontext.h>

#include "sim/platform/processor.hpp"
#include "sim/platform/system.hpp"

namespace simcu::sim {

bool fault_is_write(const void* context) {
  constexpr greg_t kWriteBit = 2;
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & kWriteBit;
}

bool set_stepping(void* context, bool on) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
  return true;
}

bool can_run_fast_images() {
  // Every processor with these three has the rest of x86-64-v3.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

bool has_wide_vectors() {
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
}

}  // namespace simcu::sim
