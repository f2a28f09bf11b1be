#pragma once

#include <cstddef>
#include <vector>

namespace simcu {
namespace detail {
void* allocate_pinned(std::size_t count, std::size_t itemsize);
void release_pinned(void* memory, std::size_t bytes) noexcept;
}  // namespace detail

/// Allocates page-locked host memory, which asynchronous copies use in place, in stream order.
/// Memory that is given back lives on until the work issued so far has finished.
template <class T>
struct PinnedAllocator {
  using value_type = T;

  PinnedAllocator() = default;
  template <class U>
  PinnedAllocator(const PinnedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate_pinned(count, sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { detail::release_pinned(memory, count * sizeof(T)); }

  friend bool operator==(PinnedAllocator /*a*/, PinnedAllocator /*b*/) { return true; }
  friend bool operator!=(PinnedAllocator /*a*/, PinnedAllocator /*b*/) { return false; }
};

template <class T>
using PinnedVector = std::vector<T, PinnedAllocator<T>>;

}  // namespace simcu
