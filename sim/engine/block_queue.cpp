#include "sim/engine/block_queue.hpp"

#include <algorithm>

namespace simcu::sim {

BlockQueue::BlockQueue(std::uint64_t blocks, std::uint64_t workers, bool in_order)
    : largest_batch_(in_order ? 1 : 256), shares_(in_order ? 1 : std::min(workers, blocks)) {
  std::uint64_t start = 0;
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    shares_[i].next.store(start, std::memory_order_relaxed);
    shares_[i].end = start += (blocks - start) / (shares_.size() - i);
  }
}

BlockQueue::Batch BlockQueue::take(std::uint64_t worker) {
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    Share& share = shares_[(worker + i) % shares_.size()];
    for (std::uint64_t first = share.next; first < share.end;) {
      // Batches shrink as the work runs out, so that the workers end together.
      const std::uint64_t count = std::clamp<std::uint64_t>((share.end - first) / 4, 1, largest_batch_);
      if (share.next.compare_exchange_weak(first, first + count)) return {first, count};
    }
  }
  return {};
}

std::uint64_t BlockQueue::taken() const {
  std::uint64_t count = shares_.back().end;
  for (const Share& share : shares_) count -= share.end - share.next;
  return count;
}

std::uint64_t BlockQueue::latest() const { return std::max<std::uint64_t>(shares_.front().next, 1) - 1; }

}  // namespace simcu::sim
