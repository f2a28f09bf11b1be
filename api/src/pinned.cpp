#include <simcu/pinned.hpp>

#include "api/backend/text.hpp"
#include "api/src/backends.hpp"

namespace simcu::detail {

void* allocate_pinned(std::size_t count, std::size_t itemsize) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, itemsize, &bytes)) {
    throw ValueError(concat("PinnedAllocator: the size of ", count, " elements of ", itemsize, " bytes overflows"));
  }
  return bytes == 0 ? nullptr : backend().allocate(current_device(), bytes, MemoryKind::Pinned);
}

void release_pinned(void* memory, std::size_t bytes) noexcept {
  if (memory) backend().release(current_device(), memory, bytes, MemoryKind::Pinned);
}

}  // namespace simcu::detail
