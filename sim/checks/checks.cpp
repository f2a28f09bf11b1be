#include "sim/checks/checks.hpp"

#include <algorithm>

#include "api/backend/text.hpp"

namespace simcu::sim {

using detail::concat;

WorkList Checks::begin_launch(const CheckedLaunch& launch) {
  WorkList unordered = history.unordered_with(launch);
  const std::lock_guard lock(mutex_);
  // Epochs start again when half are used, at a moment when no remembered access matters.
  if (next_epoch_ > Cell::kEpochLimit / 2 && unordered.empty()) {
    for (const std::shared_ptr<Region>& region : heap.live_regions()) region->shadow.forget_accesses();
    for (const std::shared_ptr<Work>& work : history.not_waited_for()) {
      if (work->kind != Work::Kind::Kernel) continue;
      auto& earlier = static_cast<CheckedLaunch&>(*work);
      const std::lock_guard its_lock(earlier.mutex);
      earlier.extents.clear();
    }
    next_epoch_ = 1;
  }
  return unordered;
}

void Checks::end_launch(const CheckedLaunch& launch) {
  report_held_back([&](const HeldBack& held) {
    return std::all_of(held.rivals.begin(), held.rivals.end(), [&](const std::shared_ptr<Work>& rival) {
      return rival->kind != Work::Kind::Kernel || rival->finished || rival.get() == &launch;
    });
  });
}

Extent Checks::take_epochs(CheckedLaunch& launch, std::uint64_t first_block, std::uint64_t blocks, unsigned shift) {
  const std::scoped_lock lock(mutex_, launch.mutex);
  if (blocks > (Cell::kEpochLimit - next_epoch_) >> shift) {
    throw NotSupported(concat(launch.describe(), " has too many blocks or barriers to check; use SIMCU_CHECKS=off"));
  }
  const Epoch first = next_epoch_;
  next_epoch_ += blocks << shift;
  return launch.extents.emplace_back(Extent{first, next_epoch_, first_block, shift, &launch});
}

void Checks::hold_back(const FindingKey& key, const Region& region, const std::function<Report()>& build,
                       const WorkList& rivals) {
  const std::lock_guard lock(mutex_);
  if (const auto found = held_back_.find(key); found != held_back_.end()) {
    ++found->second.count;
  } else {
    held_back_.emplace(key, HeldBack{build(), region.shared_from_this(), region.races, rivals});
  }
}

bool Checks::is_holding_back(const FindingKey& key) const {
  const std::lock_guard lock(mutex_);
  return held_back_.count(key) != 0;
}

void Checks::report_held_back() {
  report_held_back([](const HeldBack& /*held*/) { return true; });
}

void Checks::report_held_back(const std::function<bool(const HeldBack&)>& is_due) {
  const std::lock_guard lock(mutex_);
  for (auto at = held_back_.begin(); at != held_back_.end();) {
    const HeldBack& held = at->second;
    const bool explained = held.region->races != held.races_before;
    if (!explained && !is_due(held)) {
      ++at;
      continue;
    }
    if (!explained) findings.report(at->first, [&] { return held.report; }, held.count);
    at = held_back_.erase(at);
  }
}

void Checks::report_leaks() {
  if (!findings.wanted(FindingKind::Leak)) return;
  for (const std::shared_ptr<Region>& region : heap.live_regions()) {
    if (!region->is_allocation()) continue;
    findings.report({FindingKind::Leak, region->made_at}, [&] {
      return Report{FindingKind::Leak,
                    concat(region->describe(), " was never freed"),
                    {mention_of(*region)},
                    {},
                    region->kind == MemoryKind::Pinned ? "free it with cudaFreeHost" : "free it with cudaFree"};
    });
  }
}

std::string describe_range(const Region& region, std::uintptr_t address, std::size_t size) {
  return concat(detail::counted(size, "byte"), " at offset ", static_cast<std::intptr_t>(address - region.base), " of ",
                region.describe());
}

Mention mention_of(const Region& region) {
  if (region.source == Source::Variable) return {"declared", {{region.declared_at.file, region.declared_at.line, ""}}};
  if (region.source == Source::Kernel) return {"allocated", {region.declared_at}};
  if (region.source == Source::Imported) return {"opened", stack_of(region.made_at)};
  return {region.source == Source::Registered ? "registered" : "allocated", stack_of(region.made_at)};
}

}  // namespace simcu::sim
