#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <shared_mutex>
#include <vector>

#include "sim/memory/arena.hpp"
#include "sim/memory/region.hpp"

namespace simcu::sim {

/// All regions, by address. A freed region keeps its contents until the work issued before the free has run.
/// When checking, it then keeps its addresses for a long while more, so that a stale pointer is recognised.
class Heap {
 public:
  Heap(bool checking, std::vector<std::size_t> device_capacities);

  /// Returns null if the device or the arena is full.
  std::shared_ptr<Region> allocate(int device, std::size_t size, MemoryKind kind, Source source, CallSite site,
                                   std::size_t least_alignment = 1);
  /// Returns null if the range overlaps a region.
  std::shared_ptr<Region> register_range(int device, std::uintptr_t start, std::size_t size, CallSite site);
  /// Lets other processes import the region. No work may run meanwhile.
  detail::IpcKey export_region(Region& region);
  /// Maps the allocation that `record` describes from its exporter's `file`.
  std::shared_ptr<Region> import_region(int device, const std::shared_ptr<ExportRecord>& record, int file,
                                        CallSite site);
  /// `next_serial` is that of the next work to be issued. Returns false if it was already freed.
  bool free(Region& region, std::uint64_t next_serial, CallSite site);
  /// For a kernel's free: any use from now on is outside the region, even through a pointer already in hand.
  void free_at_once(Region& region);
  /// Takes such a region back.
  void retire(Region& region);
  /// Takes back the freed regions that no work from `oldest_unfinished` on can use.
  void reclaim(std::uint64_t oldest_unfinished);

  /// The region, live or freed, whose bytes or padding hold `address`.
  [[nodiscard]] std::shared_ptr<Region> find(std::uintptr_t address) const;
  [[nodiscard]] std::vector<std::shared_ptr<Region>> live_regions() const;
  [[nodiscard]] MemoryInfo info(int device) const;
  [[nodiscard]] std::size_t bytes_awaiting_reclaim() const;
  [[nodiscard]] const Arena& arena() const { return arena_; }

 private:
  /// Returns false if there is no room.
  bool take_slot(Region& region, std::size_t alignment);
  void quarantine(std::shared_ptr<Region> freed);
  void reuse_oldest_slot();

  const bool checking_;
  const std::vector<std::size_t> capacities_;
  mutable std::shared_mutex mutex_;
  Arena arena_;
  std::vector<std::size_t> used_;                              ///< For each device, then for pinned memory.
  std::map<std::uintptr_t, std::shared_ptr<Region>> regions_;  ///< By slot.
  std::deque<std::shared_ptr<Region>> awaiting_reclaim_;
  std::size_t awaiting_bytes_ = 0;
  std::deque<std::shared_ptr<Region>> quarantine_;
};

}  // namespace simcu::sim
