#include "sim/memory/imports.hpp"

#include "sim/memory/export_record.hpp"

namespace simcu::sim {

std::shared_ptr<Region> Imports::open(int device, const detail::IpcKey& key, CallSite site) {
  const ExportRecord::File file(key);
  const std::shared_ptr<ExportRecord> record = file.record();
  const std::lock_guard lock(mutex_);
  for (auto& [base, entry] : open_) {
    if (entry.region->device != device || !entry.region->is_live() || entry.record->key() != key) continue;
    ++entry.openings;
    return entry.region;
  }
  std::shared_ptr<Region> region = heap_.import_region(device, record, file.descriptor(), site);
  open_[region->base] = {region, record};
  return region;
}

std::shared_ptr<Region> Imports::close(std::uintptr_t base) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(base);
  if (found == open_.end() || --found->second.openings > 0) return nullptr;
  return open_.extract(found).mapped().region;
}

std::vector<std::shared_ptr<Region>> Imports::take_withdrawn() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Region>> withdrawn;
  for (const auto& [base, entry] : open_) {
    if (entry.record->is_withdrawn()) withdrawn.push_back(entry.region);
  }
  for (const std::shared_ptr<Region>& region : withdrawn) open_.erase(region->base);
  return withdrawn;
}

}  // namespace simcu::sim
