#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace simcu::sim {

/// The blocks of a launch that have yet to start, as positions in the order of starting.
///
/// They are cut into shares, and a worker takes from its own before it turns to the others. Neighbouring blocks use
/// neighbouring memory, and so does the same block of the next launch, so that memory stays in one core's cache.
class BlockQueue {
 public:
  struct Batch {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };

  /// With `in_order`, there is one share, and a batch is one block.
  BlockQueue(std::uint64_t blocks, std::uint64_t workers, bool in_order);

  /// Empty if no block is left.
  Batch take(std::uint64_t worker);
  [[nodiscard]] std::uint64_t taken() const;
  /// The last position that the first share has handed out.
  [[nodiscard]] std::uint64_t latest() const;

 private:
  struct alignas(64) Share {
    std::atomic<std::uint64_t> next = 0;
    std::uint64_t end = 0;
  };

  const std::uint64_t largest_batch_;
  std::vector<Share> shares_;
};

}  // namespace simcu::sim
