#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "sim/memory/heap.hpp"

namespace simcu::sim {

/// The allocations of other processes that this one has open, and how often.
class Imports {
 public:
  explicit Imports(Heap& heap) : heap_(heap) {}

  std::shared_ptr<Region> open(int device, const detail::IpcKey& key, CallSite site);
  /// Returns the region if that was its last opening, for the caller to free.
  std::shared_ptr<Region> close(std::uintptr_t base);
  /// Forgets and returns those that their exporters have freed.
  std::vector<std::shared_ptr<Region>> take_withdrawn();

 private:
  struct Entry {
    std::shared_ptr<Region> region;
    std::shared_ptr<ExportRecord> record;
    int openings = 1;
  };

  Heap& heap_;
  std::mutex mutex_;
  std::map<std::uintptr_t, Entry> open_;  ///< By address.
};

}  // namespace simcu::sim
