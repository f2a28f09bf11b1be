#include "sim/memory/device_heap.hpp"

#include <utility>

namespace simcu::sim {
namespace {

constexpr std::size_t kGranule = 16;

}  // namespace

std::size_t DeviceHeap::capacity() const {
  const std::lock_guard lock(mutex_);
  return capacity_;
}

void DeviceHeap::set_capacity(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (ever_used_) throw ValueError("the heap's size cannot change once a kernel has allocated from it");
  capacity_ = bytes;
}

void DeviceHeap::reset() {
  const std::lock_guard lock(mutex_);
  capacity_ = kDefaultCapacity;
  used_ = 0;
  ever_used_ = false;
}

void* DeviceHeap::allocate(std::size_t bytes, SourceLocation where) {
  const std::lock_guard lock(mutex_);
  ever_used_ = true;
  if (bytes == 0 || bytes > capacity_ || round_up(bytes, kGranule) > capacity_ - used_) return nullptr;
  const std::shared_ptr<Region> region = heap_.allocate(device_, bytes, MemoryKind::Device, Source::Kernel, nullptr);
  if (!region) return nullptr;
  region->declared_at = std::move(where);
  used_ += round_up(bytes, kGranule);
  return reinterpret_cast<void*>(region->base);
}

DeviceHeap::Freed DeviceHeap::free(void* memory) {
  const std::lock_guard lock(mutex_);
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  std::shared_ptr<Region> region = heap_.find(address);
  if (!region || region->source != Source::Kernel || region->base != address) return Freed::NeverAllocated;
  if (!region->is_live()) return Freed::Twice;
  used_ -= round_up(region->size, kGranule);
  heap_.free_at_once(*region);
  if (region->shadow.covers()) {
    freed_.push_back(std::move(region));
  } else {
    heap_.retire(*region);
  }
  return Freed::Yes;
}

void DeviceHeap::retire_freed() {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Region>& region : std::exchange(freed_, {})) heap_.retire(*region);
}

}  // namespace simcu::sim
