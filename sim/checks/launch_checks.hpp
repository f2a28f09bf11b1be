#pragma once

#include "sim/checks/checks.hpp"
#include "sim/checks/fences.hpp"
#include "sim/engine/observer.hpp"

namespace simcu::sim {

/// What the checks keep while one launch runs.
class LaunchChecks final : public LaunchObserver {
 public:
  LaunchChecks(Checks& all, CheckedLaunch& running);
  LaunchChecks(const LaunchChecks&) = delete;
  LaunchChecks& operator=(const LaunchChecks&) = delete;
  ~LaunchChecks() override;

  void begin_block(Block& block) override;
  void grid_barrier() override;

  /// More epochs for a block that has used up its own.
  Extent extend(std::uint64_t block, unsigned shift);
  /// The launch's own extent, or that of an unordered launch, which holds `epoch`.
  std::optional<Extent> owner_of(Epoch epoch, ExtentSet& keep_alive) const;

  /// A copy, fill, allocation or free that nothing orders with the launch.
  struct Hazard {
    const Work* work;
    const Footprint* footprint;
  };
  /// The first of them that conflicts with an access, or null.
  [[nodiscard]] const Hazard* hazard_at(std::uintptr_t address, std::size_t size, bool writes) const;
  [[nodiscard]] bool has_hazards() const { return !hazards_.empty(); }

  Checks& checks;
  CheckedLaunch& launch;
  const WorkList unordered;
  /// The unordered launches that started before this one.
  const ExtentSet earlier;
  /// Each block's first epochs, since the launch began or last passed the grid's barrier.
  Extent epochs;
  /// All accesses from before this epoch precede the launch.
  Epoch settled_before;
  Fences fences;

 private:
  std::vector<Hazard> hazards_;        ///< By start.
  std::vector<std::uintptr_t> reach_;  ///< The furthest end among the hazards up to each.
};

}  // namespace simcu::sim
