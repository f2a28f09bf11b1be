#include "sim/checks/launch_checks.hpp"

#include "sim/checks/block_checks.hpp"

namespace simcu::sim {
namespace {

unsigned first_shift(const Launch& launch) {
  constexpr std::uint64_t kManyBlocks = 1 << 24;
  return launch.kernel.code.synchronizes && launch.block_count() < kManyBlocks ? 5 : 0;
}

}  // namespace

LaunchChecks::LaunchChecks(Checks& all, CheckedLaunch& running)
    : checks(all),
      launch(running),
      unordered(all.begin_launch(running)),
      earlier(extents_of(unordered, nullptr)),
      epochs(all.take_epochs(running, 0, running.block_count(), first_shift(running))),
      settled_before(earlier.empty() ? epochs.first : earlier.lowest()) {
  for (const std::shared_ptr<Work>& work : unordered) {
    for (const Footprint& footprint : work->footprints) hazards_.push_back({work.get(), &footprint});
  }
  std::stable_sort(hazards_.begin(), hazards_.end(),
                   [](const Hazard& a, const Hazard& b) { return a.footprint->start < b.footprint->start; });
  for (const Hazard& hazard : hazards_) {
    reach_.push_back(std::max(reach_.empty() ? 0 : reach_.back(), hazard.footprint->end()));
  }
}

LaunchChecks::~LaunchChecks() { checks.end_launch(launch); }

void LaunchChecks::begin_block(Block& block) {
  if (!block.observer) block.observer = std::make_unique<BlockChecks>(block);
  checks_of(block).begin(*this);
}

// What follows is checked as if it were the next launch in the stream.
void LaunchChecks::grid_barrier() {
  epochs = checks.take_epochs(launch, 0, launch.block_count(), epochs.shift);
  if (earlier.empty()) settled_before = epochs.first;
}

Extent LaunchChecks::extend(std::uint64_t block, unsigned shift) { return checks.take_epochs(launch, block, 1, shift); }

std::optional<Extent> LaunchChecks::owner_of(Epoch epoch, ExtentSet& keep_alive) const {
  if (epochs.holds(epoch)) return epochs;
  if (const Extent* extent = earlier.find(epoch)) return *extent;
  if (epoch < epochs.first) return std::nullopt;
  {
    const std::lock_guard lock(launch.mutex);
    const auto own = std::partition_point(launch.extents.begin(), launch.extents.end(),
                                          [epoch](const Extent& extent) { return extent.end <= epoch; });
    if (own != launch.extents.end() && own->holds(epoch)) return *own;
  }
  // Another launch has run since this one started, which happens while this one spins.
  keep_alive = extents_of(checks.history.unordered_with(launch), nullptr);
  const Extent* extent = keep_alive.find(epoch);
  return extent ? std::optional(*extent) : std::nullopt;
}

const LaunchChecks::Hazard* LaunchChecks::hazard_at(std::uintptr_t address, std::size_t size, bool writes) const {
  auto i = static_cast<std::size_t>(std::upper_bound(reach_.begin(), reach_.end(), address) - reach_.begin());
  for (; i < hazards_.size() && hazards_[i].footprint->start < address + size; ++i) {
    const Footprint& footprint = *hazards_[i].footprint;
    if ((writes || footprint.writes) && footprint.first_in(address, size) != 0) return &hazards_[i];
  }
  return nullptr;
}

}  // namespace simcu::sim
