#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "sim/memory/heap.hpp"

namespace simcu::sim {

/// What `malloc` and `new` give to kernels. Each block is a region, so it is checked like any allocation.
class DeviceHeap {
 public:
  DeviceHeap(Heap& heap, int device) : heap_(heap), device_(device) {}

  [[nodiscard]] std::size_t capacity() const;
  /// Throws ValueError once a kernel has allocated.
  void set_capacity(std::size_t bytes);
  void reset();

  /// Returns null if the heap is full.
  void* allocate(std::size_t bytes, SourceLocation where);
  enum class Freed : char { Yes, Twice, NeverAllocated };
  Freed free(void* memory);
  /// Called when a launch ends: until then, its threads may hold on to the regions that it freed.
  void retire_freed();

 private:
  static constexpr std::size_t kDefaultCapacity = std::size_t{8} << 20;

  Heap& heap_;
  const int device_;
  mutable std::mutex mutex_;
  std::size_t capacity_ = kDefaultCapacity;
  std::size_t used_ = 0;
  bool ever_used_ = false;
  std::vector<std::shared_ptr<Region>> freed_;
};

}  // namespace simcu::sim
