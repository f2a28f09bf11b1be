// Which launch and block each epoch belongs to.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "sim/checks/cell.hpp"
#include "sim/engine/launch.hpp"

namespace simcu::sim {

struct CheckedLaunch;

/// Consecutive epochs of one launch: 2^shift for each block, from `first_block` on.
struct Extent {
  Epoch first = 0;
  Epoch end = 0;
  std::uint64_t first_block = 0;
  unsigned shift = 0;
  const CheckedLaunch* launch = nullptr;

  [[nodiscard]] bool holds(Epoch epoch) const { return epoch - first < end - first; }
  [[nodiscard]] std::uint64_t block_of(Epoch epoch) const { return first_block + ((epoch - first) >> shift); }
};

/// A launch, with what other work needs to know of its accesses.
struct CheckedLaunch : Launch {
  using Launch::Launch;

  /// Guards the two collections, which grow while it runs.
  mutable std::mutex mutex;
  std::vector<Extent> extents;
  std::unordered_set<const Region*> regions_used;
  /// Whether it has signalled after a fence that reaches other kernels, or the host.
  std::atomic<bool> published_to_device = false;
  std::atomic<bool> published_to_host = false;
};

/// The extents of some launches, for looking epochs up. It keeps the launches alive.
class ExtentSet {
 public:
  void add(const std::shared_ptr<const CheckedLaunch>& launch);
  /// Call it after the last `add`.
  void sort();

  [[nodiscard]] bool empty() const { return extents_.empty(); }
  [[nodiscard]] Epoch lowest() const { return extents_.front().first; }
  [[nodiscard]] const Extent* find(Epoch epoch) const;

 private:
  std::vector<Extent> extents_;
  std::vector<std::shared_ptr<const CheckedLaunch>> launches_;
};

/// The launches among `works` that have used `region`, or all of them if that is null.
ExtentSet extents_of(const std::vector<std::shared_ptr<Work>>& works, const Region* region);

}  // namespace simcu::sim
