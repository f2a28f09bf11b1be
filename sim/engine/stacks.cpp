#include "sim/engine/stacks.hpp"

namespace simcu::sim {
namespace {

constexpr std::size_t kStacksInSlab = 32;
constexpr std::size_t kRoomForCalls = std::size_t{256} << 10;
// Tops a multiple of a page apart would all fall in the same cache sets.
constexpr std::size_t kStagger = 4096 + 320;

}  // namespace

void Stacks::reset(std::size_t frame_bytes) {
  const std::size_t needed = kReserve + round_up(2 * frame_bytes + kRoomForCalls, kRoomForCalls) + kStagger;
  if (needed > size_) {
    slabs_.clear();
    size_ = needed;
  }
  taken_ = 0;
  free_.clear();
}

char* Stacks::take() {
  if (!free_.empty()) {
    char* top = free_.back();
    free_.pop_back();
    return top;
  }
  const std::size_t number = taken_++;
  if (number / kStacksInSlab == slabs_.size()) slabs_.emplace_back(kStacksInSlab * size_);
  return slabs_[number / kStacksInSlab].data() + (number % kStacksInSlab + 1) * size_;
}

}  // namespace simcu::sim
