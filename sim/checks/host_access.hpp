// host-access, and stream-race between the host and work that it has not waited for.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "sim/checks/checks.hpp"
#include "sim/streams/scheduler.hpp"

namespace simcu::sim {

/// Protects the pinned and managed pages that pending work uses, and judges the host's faults.
///
/// A system call on a protected page fails instead of faulting. So a copy protects only the pages that are wholly
/// its own, and a kernel only the allocations that its arguments point into.
class HostGuard final : private FaultHandler {
 public:
  /// Installs the fault handler. A process has one.
  HostGuard(Checks& checks, Scheduler& scheduler);

  /// Called as a copy, a fill or a launch is issued. Returns whether it uses memory that the host can see.
  bool watch(const std::shared_ptr<Work>& work);
  /// The bytes that a copy will read and that no page protects, as they are now.
  struct Snapshot {
    std::vector<std::pair<std::uintptr_t, std::vector<char>>> parts;
    std::uint64_t kernel_uses = 0;
  };
  [[nodiscard]] Snapshot take_snapshot(const Footprint& source) const;
  /// Called as that copy runs.
  void compare(const Snapshot& snapshot, const Work& copy, const Footprint& source);

  /// Lifts the protection for work that the host has now waited for.
  void update();
  /// A host function has been issued, starts, or ends. While it runs it may use what later work uses.
  void expect_host_function();
  void enter_host_function(const Work& work);
  void leave_host_function(const Work& work);

 private:
  struct Claim {
    std::shared_ptr<Work> work;
    const Footprint* footprint;  ///< Null for a kernel, which claims the whole region.
    bool writes() const { return !footprint || footprint->writes; }
  };
  struct Guarded {
    std::shared_ptr<Region> region;
    std::vector<Claim> claims;
  };

  void add(const std::shared_ptr<Region>& region, Claim claim);
  void protect(const Guarded& guarded, const Claim& claim) const;
  [[nodiscard]] bool downloads_fill_page(const Guarded& guarded, std::uintptr_t page) const;
  void protect_again(const Guarded& guarded) const;
  [[nodiscard]] bool follows_host_function(const Work& work) const;

  [[nodiscard]] bool covers(std::uintptr_t address) const override { return checks_.heap.arena().contains(address); }
  Next on_fault(std::uintptr_t address, bool is_write) override;
  void after_step(std::uintptr_t address) override;
  void report_unusable(const Region* region, std::uintptr_t address, bool is_write, CallSite site);
  enum class Verdict : char { Race, Harmless, HarmlessBesideRivals };
  Verdict judge(Region& region, std::uintptr_t address, bool is_write, CallSite site);
  void report_race(Region& region, std::uintptr_t address, bool is_write, CallSite site, const Work& work,
                   const void* key, const std::function<Mention()>& mention);

  Checks& checks_;
  Scheduler& scheduler_;
  mutable std::mutex mutex_;
  std::map<const Region*, Guarded> guarded_;
  std::vector<std::pair<std::uintptr_t, std::size_t>> opened_;  ///< Device memory that a reported access opened.
  std::vector<const Work*> running_host_functions_;
  int pending_host_functions_ = 0;
  std::atomic<int> steps_since_wait_ = 0;
};

}  // namespace simcu::sim
