#include "sim/memory/cell_table.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

namespace simcu::sim {
namespace {

std::atomic<std::uint32_t> launches_begun = 0;

// A holder is done within nanoseconds, unless it has lost its core.
void back_off(unsigned& tries) {
  constexpr unsigned kTriesBeforeYielding = 256;
  if (++tries > kTriesBeforeYielding) std::this_thread::yield();
}

}  // namespace

void CellPage::lock() {
  for (unsigned tries = 0; !try_lock(version.load(std::memory_order_relaxed));) back_off(tries);
}

/// This header, then the bytes that `pack` made.
struct CellTable::Packed {
  static Packed* of(CellPage& page) {
    std::uint8_t bytes[CellPage::kBytesCovered * kLargestPackedCells];
    const auto size = static_cast<std::size_t>(pack(page.cells(), page.count(), bytes) - bytes);
    const std::uint64_t changes = (page.version - page.version_when_opened) / 2;
    auto* packed = new (operator new(sizeof(Packed) + size))
        Packed{page.opened_in_launch, static_cast<std::uint8_t>(page.grain), changes < page.count() / 4};
    std::memcpy(packed->bytes(), bytes, size);
    return packed;
  }
  std::uint8_t* bytes() { return reinterpret_cast<std::uint8_t*>(this + 1); }
  [[nodiscard]] std::uintptr_t entry() const { return reinterpret_cast<std::uintptr_t>(this) + kPacked; }
  /// Packing and unpacking it would cost far more than the accesses.
  [[nodiscard]] bool was_packed_too_soon() const { return barely_used && opened_in_launch == launches_begun; }

  std::uint32_t opened_in_launch;
  std::uint8_t grain;
  bool barely_used;
};

/// The open pages of one grain.
class CellTable::Pool {
 public:
  static Pool& of(Grain grain) {
    static auto* const pools = new Pool[kWordGrain + 1]{{0, 16 << 20}, {1, 16 << 20}, {kWordGrain, 40 << 20}};
    return pools[grain];
  }

  Pool(Grain grain, std::size_t budget)
      : grain_(grain),
        page_bytes_(sizeof(CellPage) + (CellPage::kBytesCovered >> grain) * sizeof(Cells)),
        pages_in_budget_(budget / page_bytes_) {}

  /// A locked page that is in no table.
  CellPage& take(bool may_exceed_budget) {
    std::unique_lock lock(mutex_);
    if (free_.empty() && (may_exceed_budget || pages_.size() < pages_in_budget_)) {
      pages_.push_back(new (operator new(page_bytes_, std::align_val_t{alignof(CellPage)})) CellPage(grain_));
      free_.push_back(pages_.back());
    }
    if (!free_.empty()) {
      CellPage& page = *free_.back();
      free_.pop_back();
      page.lock();
      return page;
    }
    CellPage* oldest = &lock_idle_page();
    lock.unlock();
    const Packed* packed = Packed::of(*oldest);
    oldest->slot.exchange(nullptr)->store(packed->entry(), std::memory_order_release);
    return *oldest;
  }

  /// Takes a locked page.
  void give_back(CellPage& page) {
    const std::lock_guard lock(mutex_);
    page.slot = nullptr;
    free_.push_back(&page);
    page.unlock();
  }

 private:
  /// The next in turn. Once the pool has had to grow, it passes over pages that changed since their last turn.
  CellPage& lock_idle_page() {
    const bool spares_busy = pages_.size() > pages_in_budget_;
    for (std::size_t tried = 0;; ++tried) {
      turn_ = (turn_ + 1) % pages_.size();
      CellPage& page = *pages_[turn_];
      const std::uint64_t version = page.version;
      const bool changed = std::exchange(page.version_at_last_turn, version) != version;
      if (!(spares_busy && changed && tried < pages_.size()) && page.try_lock(version)) return page;
    }
  }

  const Grain grain_;
  const std::size_t page_bytes_;
  const std::size_t pages_in_budget_;
  std::mutex mutex_;
  std::vector<CellPage*> pages_;
  std::vector<CellPage*> free_;
  std::size_t turn_ = 0;
};

void CellTable::note_launch() { ++launches_begun; }

void CellTable::cover(std::uintptr_t start, std::size_t size) {
  release();
  first_page_ = start / CellPage::kBytesCovered;
  const std::size_t count = (start + size) / CellPage::kBytesCovered - first_page_ + 1;
  slots_ = LazyBytes(count * sizeof(CellPage::Slot));
  groups_used_ = LazyBytes(round_up(count, kSlotsInGroup) / kSlotsInGroup);
}

void CellTable::clear() {
  auto* slots = reinterpret_cast<CellPage::Slot*>(slots_.data());
  for (std::size_t group = 0; group < groups_used_.size(); ++group) {
    if (!groups_used_.data()[group]) continue;
    const std::size_t end = std::min((group + 1) * kSlotsInGroup, slots_.size() / sizeof *slots);
    for (std::size_t i = group * kSlotsInGroup; i < end; ++i) {
      if (slots[i] == 0) continue;
      Packed* packed = nullptr;
      CellPage* page = take_hold(slots[i], packed);
      slots[i] = 0;
      if (page) Pool::of(page->grain).give_back(*page);
      operator delete(packed);
    }
  }
}

void CellTable::release() {
  clear();
  slots_ = {};
  groups_used_ = {};
}

CellPage* CellTable::take_hold(CellPage::Slot& slot, Packed*& packed) {
  for (unsigned tries = 0;; back_off(tries)) {
    std::uintptr_t entry = slot.load(std::memory_order_acquire);
    const std::uintptr_t pointer = entry / kTags * kTags;
    if (entry & kOpen) {
      auto* page = reinterpret_cast<CellPage*>(pointer);
      page->lock();
      if (page->slot == &slot) return page;
      page->unlock();
    } else if (entry != kClaimed && slot.compare_exchange_weak(entry, kClaimed)) {
      packed = reinterpret_cast<Packed*>(pointer);
      return nullptr;
    }
  }
}

void CellTable::install(CellPage& page, CellPage::Slot& slot) {
  page.opened_in_launch = launches_begun;
  page.version_when_opened = page.version;
  page.slot.store(&slot, std::memory_order_relaxed);
  slot.store(reinterpret_cast<std::uintptr_t>(&page) + kOpen + page.grain, std::memory_order_release);
}

CellPage& CellTable::lock(std::uintptr_t address, Grain grain) {
  CellPage::Slot& slot = slot_at(address);
  Packed* packed = nullptr;
  CellPage* open = take_hold(slot, packed);
  if (open && open->grain <= grain) return *open;

  if (packed) grain = std::min<Grain>(grain, packed->grain);
  CellPage& page = Pool::of(grain).take(packed && packed->was_packed_too_soon());
  if (open) {
    refine(open->cells(), page.cells(), page.count(), open->grain - grain);
  } else if (packed) {
    unpack(packed->bytes(), page.cells(), CellPage::kBytesCovered >> packed->grain);
    if (packed->grain != grain) refine(page.cells(), page.cells(), page.count(), packed->grain - grain);
    operator delete(packed);
  } else {
    std::memset(page.cells(), 0, page.count() * sizeof(Cells));
    const std::size_t group = (address / CellPage::kBytesCovered - first_page_) / kSlotsInGroup;
    __atomic_store_n(groups_used_.data() + group, 1, __ATOMIC_RELAXED);
  }
  install(page, slot);
  if (open) Pool::of(open->grain).give_back(*open);
  return page;
}

Grain CellTable::copy_page(std::uintptr_t address, std::vector<Cells>& cells) const {
  CellPage::Slot& slot = slot_at(address);
  cells.clear();
  if (slot == 0) return kWordGrain;
  cells.reserve(CellPage::kBytesCovered);
  Packed* packed = nullptr;
  if (CellPage* page = take_hold(slot, packed)) {
    cells.assign(page->cells(), page->cells() + page->count());
    page->unlock();
    return page->grain;
  }
  const Grain grain = packed ? packed->grain : kWordGrain;
  if (packed) {
    cells.resize(CellPage::kBytesCovered >> grain);
    unpack(packed->bytes(), cells.data(), cells.size());
  }
  slot = packed ? packed->entry() : 0;
  return grain;
}

}  // namespace simcu::sim
