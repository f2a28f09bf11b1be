#include "sim/checks/epochs.hpp"

#include <algorithm>

namespace simcu::sim {

void ExtentSet::add(const std::shared_ptr<const CheckedLaunch>& launch) {
  const std::lock_guard lock(launch->mutex);
  extents_.insert(extents_.end(), launch->extents.begin(), launch->extents.end());
  launches_.push_back(launch);
}

void ExtentSet::sort() {
  std::sort(extents_.begin(), extents_.end(), [](const Extent& a, const Extent& b) { return a.first < b.first; });
}

const Extent* ExtentSet::find(Epoch epoch) const {
  const auto found =
      std::partition_point(extents_.begin(), extents_.end(), [epoch](const Extent& e) { return e.end <= epoch; });
  return found != extents_.end() && found->holds(epoch) ? &*found : nullptr;
}

ExtentSet extents_of(const std::vector<std::shared_ptr<Work>>& works, const Region* region) {
  ExtentSet set;
  for (const std::shared_ptr<Work>& work : works) {
    if (work->kind != Work::Kind::Kernel) continue;
    const auto launch = std::static_pointer_cast<const CheckedLaunch>(work);
    std::unique_lock lock(launch->mutex);
    if (region && launch->regions_used.count(region) == 0) continue;
    lock.unlock();
    set.add(launch);
  }
  set.sort();
  return set;
}

}  // namespace simcu::sim
