// What the runtime's entry points share.
#pragma once

#include <cuda_runtime_api.h>

#include "api/backend/text.hpp"
#include "api/src/backends.hpp"
#include "api/src/status.hpp"

namespace simcu::cudart {

using detail::backend;
using detail::concat;

/// Runs `body`, and turns what it throws into the status and this thread's last error.
template <class Body>
cudaError_t call(const char* name, Body&& body, std::optional<FindingKind> refusal = std::nullopt) noexcept {
  return static_cast<cudaError_t>(detail::status_of(name, refusal, body));
}

/// The variable that a result goes to.
template <class T>
T& result(T* pointer) {
  if (!pointer) throw ValueError("the pointer for the result is null");
  return *pointer;
}

inline void require_flags(unsigned flags, unsigned known) {
  if (flags & ~known) throw ValueError(concat("unknown flags ", flags));
}

inline detail::StreamId id_of(cudaStream_t stream) { return {current_device(), stream}; }

}  // namespace simcu::cudart
