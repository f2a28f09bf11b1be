#include "sim/memory/heap.hpp"

#include <algorithm>
#include <utility>

#include "api/backend/text.hpp"
#include "sim/memory/export_record.hpp"

namespace simcu::sim {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kLargestPadding = std::size_t{64} << 20;
constexpr std::size_t kQuarantinedRegions = 16384;
// The host writes pinned and managed memory unseen, so there the pattern must be laid in advance.
constexpr std::size_t kLargestPrefill = std::size_t{64} << 20;

std::vector<std::size_t> with_pinned_capacity(std::vector<std::size_t> capacities) {
  capacities.push_back(capacities.front());
  return capacities;
}

}  // namespace

std::string Region::describe() const {
  if (source == Source::Variable) {
    return detail::concat(read_only ? "constant" : "device", " variable '", declared_at.function, "' of ",
                          detail::counted(size, "byte"));
  }
  if (source == Source::Kernel) {
    return detail::concat("a kernel's allocation of ", detail::counted(std::max(size, size_before_free), "byte"));
  }
  if (source == Source::Imported) {
    return detail::concat("another process's device allocation of ", detail::counted(size, "byte"));
  }
  constexpr const char* kKinds[] = {"", "pinned", "device", "managed"};
  return detail::concat("a ", source == Source::Registered ? "registered host range" : kKinds[static_cast<int>(kind)],
                        source == Source::Registered ? "" : " allocation", " of ", detail::counted(size, "byte"));
}

Heap::Heap(bool checking, std::vector<std::size_t> device_capacities)
    : checking_(checking),
      capacities_(with_pinned_capacity(std::move(device_capacities))),
      arena_(checking),
      used_(capacities_.size()) {}

std::shared_ptr<Region> Heap::allocate(int device, std::size_t size, MemoryKind kind, Source source, CallSite site,
                                       std::size_t least_alignment) {
  const std::lock_guard lock(mutex_);
  const std::size_t pool = kind == MemoryKind::Pinned ? used_.size() - 1 : static_cast<std::size_t>(device);
  if (size > capacities_[pool] - used_[pool]) return nullptr;

  auto region = std::make_shared<Region>();
  region->kind = kind;
  // Memory that the host may use shares no page, since pages are what can be protected, and what an export moves.
  const std::size_t alignment = std::max(region->host_visible() ? page_size() : kAlignment, least_alignment);
  const std::size_t padding = checking_ ? round_up(std::min(size, kLargestPadding), alignment) : 0;
  region->slot_size = round_up(size, alignment) + 2 * padding;
  if (!take_slot(*region, alignment)) return nullptr;
  region->base = region->slot + padding;
  region->size = size;
  region->to_storage = arena_.to_storage();
  region->source = source;
  region->device = device;
  region->made_at = site;
  try {
    if (checking_) region->shadow.cover(region->base, size);
    if (checking_ && region->host_visible()) {
      arena_.allow(region->base, size, HostAccess::Full);
      fill_with_pattern(region->storage(region->base), region->base, std::min(size, kLargestPrefill));
    }
  } catch (const std::exception&) {
    arena_.give_back(region->slot, region->slot_size);
    return nullptr;
  }
  if (checking_) keep_fault_handler_first();
  used_[pool] += size;
  return regions_[region->slot] = region;
}

std::shared_ptr<Region> Heap::register_range(int device, std::uintptr_t start, std::size_t size, CallSite site) {
  const std::lock_guard lock(mutex_);
  if (auto next = regions_.lower_bound(start + size); next != regions_.begin()) {
    const Region& before = *std::prev(next)->second;
    if (before.slot + before.slot_size > start) return nullptr;
  }
  auto region = std::make_shared<Region>();
  region->base = region->slot = start;
  region->size = region->slot_size = size;
  region->kind = MemoryKind::Pinned;
  region->source = Source::Registered;
  region->device = device;
  region->made_at = site;
  if (checking_) region->shadow.cover(start, size);
  return regions_[start] = region;
}

detail::IpcKey Heap::export_region(Region& region) {
  const std::lock_guard lock(mutex_);
  if (!region.record) {
    region.record = ExportRecord::create(arena_, region);
    region.record->keep_written_bits(region.shadow);
  }
  return region.record->key();
}

std::shared_ptr<Region> Heap::import_region(int device, const std::shared_ptr<ExportRecord>& record, int file,
                                            CallSite site) {
  const std::lock_guard lock(mutex_);
  const std::size_t lead = record->offset() % page_size();
  const std::size_t pages = round_up(lead + record->size(), page_size());
  const std::size_t padding = checking_ ? std::min(pages, kLargestPadding) : 0;
  auto region = std::make_shared<Region>();
  region->slot_size = pages + 2 * padding;
  if (!take_slot(*region, page_size())) {
    throw OutOfMemory(detail::concat("out of memory: there are no addresses left for ", record->size(), " bytes"));
  }
  region->base = region->slot + padding + lead;
  region->size = record->size();
  region->to_storage = arena_.to_storage();
  region->source = Source::Imported;
  region->device = device;
  region->made_at = site;
  region->record = record;
  try {
    if (checking_) region->shadow.cover(region->base, region->size);
    arena_.borrow(region->slot + padding, pages, file, record->offset() - lead);
  } catch (const std::exception&) {
    arena_.unborrow(region->slot, region->slot_size);
    arena_.give_back(region->slot, region->slot_size);
    throw;
  }
  record->keep_written_bits(region->shadow);
  if (checking_) keep_fault_handler_first();
  return regions_[region->slot] = region;
}

bool Heap::free(Region& region, std::uint64_t next_serial, CallSite site) {
  const std::lock_guard lock(mutex_);
  if (!region.is_live()) return false;
  region.freed_at = site;
  region.freed_before = next_serial;
  if (region.record && region.source != Source::Imported) region.record->withdraw();
  if (region.source == Source::Registered) {
    regions_.erase(region.slot);
    return true;
  }
  awaiting_reclaim_.push_back(region.shared_from_this());
  awaiting_bytes_ += region.size;
  return true;
}

void Heap::reclaim(std::uint64_t oldest_unfinished) {
  const std::lock_guard lock(mutex_);
  while (!awaiting_reclaim_.empty() && awaiting_reclaim_.front()->freed_before <= oldest_unfinished) {
    awaiting_bytes_ -= awaiting_reclaim_.front()->size;
    quarantine(std::move(awaiting_reclaim_.front()));
    awaiting_reclaim_.pop_front();
  }
}

void Heap::free_at_once(Region& region) {
  const std::lock_guard lock(mutex_);
  used_[static_cast<std::size_t>(region.device)] -= region.size;
  region.size_before_free = std::exchange(region.size, 0);
  region.space = abi::Space::Unknown;
  region.freed_before = 0;
}

void Heap::retire(Region& region) {
  const std::lock_guard lock(mutex_);
  quarantine(region.shared_from_this());
}

void Heap::quarantine(std::shared_ptr<Region> freed) {
  Region& region = *quarantine_.emplace_back(std::move(freed));
  if (region.source == Source::Imported) {
    arena_.unborrow(region.slot, region.slot_size);
  } else {
    used_[region.kind == MemoryKind::Pinned ? used_.size() - 1 : static_cast<std::size_t>(region.device)] -=
        region.size;
  }
  region.shadow.release();
  region.record.reset();
  if (region.host_visible()) arena_.allow(region.base, region.size, HostAccess::None);
  if (checking_) arena_.discard(region.slot, region.slot_size);
  if (quarantine_.size() > (checking_ ? kQuarantinedRegions : 0)) reuse_oldest_slot();
}

bool Heap::take_slot(Region& region, std::size_t alignment) {
  while ((region.slot = arena_.take(region.slot_size, alignment)) == 0) {
    if (quarantine_.empty()) return false;
    reuse_oldest_slot();
  }
  return true;
}

void Heap::reuse_oldest_slot() {
  const Region& region = *quarantine_.front();
  arena_.give_back(region.slot, region.slot_size);
  regions_.erase(region.slot);
  quarantine_.pop_front();
}

std::shared_ptr<Region> Heap::find(std::uintptr_t address) const {
  const std::shared_lock lock(mutex_);
  const auto next = regions_.upper_bound(address);
  if (next == regions_.begin()) return nullptr;
  const std::shared_ptr<Region>& region = std::prev(next)->second;
  return address - region->slot < region->slot_size ? region : nullptr;
}

std::vector<std::shared_ptr<Region>> Heap::live_regions() const {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<Region>> live;
  for (const auto& [slot, region] : regions_) {
    if (region->is_live()) live.push_back(region);
  }
  return live;
}

MemoryInfo Heap::info(int device) const {
  const std::shared_lock lock(mutex_);
  const auto index = static_cast<std::size_t>(device);
  return {capacities_[index] - used_[index], capacities_[index]};
}

std::size_t Heap::bytes_awaiting_reclaim() const {
  const std::shared_lock lock(mutex_);
  return awaiting_bytes_;
}

}  // namespace simcu::sim
