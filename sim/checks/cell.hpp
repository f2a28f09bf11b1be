// One remembered access, in 64 bits.
#pragma once

#include <algorithm>
#include <cstdint>

namespace simcu::sim {

/// Names a stretch of one block's life in which no thread synchronised. No two blocks share one, in any launch,
/// and within a block they increase. 0 stands for no access.
using Epoch = std::uint64_t;

class Cell {
 public:
  static constexpr Epoch kEpochLimit = (Epoch{1} << 36) - 1;
  static constexpr std::uint32_t kUnknownSite = 0xffff;
  static constexpr std::uint64_t kAtomic = 1;
  /// With kAtomic: it is atomic only within its block.
  static constexpr std::uint64_t kBlockScope = 2;
  /// Without kAtomic: a store that another thread has repeated with the same value.
  static constexpr std::uint64_t kRepeatedStore = 2;

  constexpr explicit Cell(std::uint64_t value) : bits(value) {}
  /// The least cell of an epoch. Cells compare as their epochs do.
  static constexpr std::uint64_t first_of(Epoch epoch) { return epoch << 28; }
  Cell(Epoch epoch, std::uint32_t thread, std::uint32_t site)
      : bits(epoch << 28 | std::uint64_t{thread} << 18 | std::uint64_t{std::min(site, kUnknownSite)} << 2) {}

  [[nodiscard]] Epoch epoch() const { return bits >> 28; }
  [[nodiscard]] std::uint32_t thread() const { return bits >> 18 & 0x3ff; }
  [[nodiscard]] std::uint32_t site() const { return bits >> 2 & 0xffff; }
  [[nodiscard]] bool is_atomic() const { return bits & kAtomic; }
  [[nodiscard]] bool is_atomic_across_blocks() const { return (bits & 3) == kAtomic; }
  [[nodiscard]] bool is_repeated_store() const { return (bits & 3) == kRepeatedStore; }
  [[nodiscard]] bool has_thread_and_epoch_of(Cell other) const { return (bits ^ other.bits) >> 18 == 0; }
  [[nodiscard]] bool has_warp_of(Cell other) const { return ((bits ^ other.bits) & 0x1f << 23) == 0; }
  /// Whether both are reads, or both atomics, by one thread in one epoch.
  [[nodiscard]] bool repeats(Cell other) const { return ((bits ^ other.bits) & ~std::uint64_t{0x3fffc}) == 0; }

  std::uint64_t bits;
};

}  // namespace simcu::sim
