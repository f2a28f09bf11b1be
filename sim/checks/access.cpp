// Hands a memory access to each check in turn.
#include "sim/checks/access.hpp"

#include "sim/checks/bounds.hpp"
#include "sim/checks/races.hpp"
#include "sim/checks/stream_races.hpp"
#include "sim/checks/uninitialized.hpp"

namespace simcu::sim::abi {
namespace {

Access access_at(void* address, std::size_t size, u32 site) {
  return {current_thread(), reinterpret_cast<std::uintptr_t>(address), size, site};
}

/// Calls `visit` with the race check for the span's space, and with each part of the access that lies in one word.
template <class Visit>
void for_each_word(BlockChecks& checks, Span& span, const Access& access, bool writes, Visit visit) {
  auto walk = [&](auto race) {
    split_at_words(access.address, access.size, [&](std::uintptr_t at, unsigned size) { visit(race, at, size); });
  };
  if (span.space == Space::Shared) return walk(RaceCheck<Space::Shared>(checks, span, access));
  if (const std::optional<Transfer> hazard = checks.launch->hazards.at(access.address, access.size, writes))
    report_hazard(checks, access, *hazard);
  walk(RaceCheck<Space::Global>(checks, span, access));
}

void note_read(BlockChecks& checks, Span& span, const Access& access) {
  for_each_word(checks, span, access, false, [](auto& race, std::uintptr_t at, unsigned size) { race.read(at, size); });
}

void store_bytes(BlockChecks& checks, Span& span, const Access& access, const char* value) {
  for_each_word(checks, span, access, true, [&](auto& race, std::uintptr_t at, unsigned size) {
    race.write(at, size, value + (at - access.address));
    span.shadow.mark_written_in_word(at, size);
  });
}

/// One side of a copy, once its bounds are checked.
struct Side {
  Side(BlockChecks& checks, const CopySide& side, std::size_t size)
      : access(access_at(side.address, size, side.site)),
        bytes(static_cast<char*>(side.address)),
        written(side.written) {
    if (side.site == kNoSite) return;
    const Origin* origin = check_bounds(checks, side.origin, access);
    if (!origin) {
      bytes = static_cast<char*>(checks.scratch(size));
      written = nullptr;
    } else if (is_tracked(origin)) {
      span = &span_of(origin);
      bytes = span->storage(access.address);
    }
  }

  [[nodiscard]] bool all_written() const {
    if (span)
      return span->shadow.is_written(access.address, 1) &&
             span->shadow.run_length(access.address, access.size) == access.size;
    return !written || !std::memchr(written, 0, access.size);
  }
  [[nodiscard]] bool is_written(std::size_t offset) const {
    return span ? counts_as_written(*span, access.address + offset) : written[offset] != 0;
  }

  Access access;
  char* bytes;
  u8* written;
  Span* span = nullptr;
};

// Unwritten bytes stay unwritten in their new place, and read as the pattern there.
void copy_partly_written(BlockChecks& checks, const Side& target, const Side& source) {
  const std::size_t size = source.access.size;
  std::vector<char> bytes(source.bytes, source.bytes + size);
  std::vector<u8> written(size);
  for (std::size_t i = size; i-- > 0;) {
    written[i] = source.is_written(i);
    if (written[i]) continue;
    fill_with_pattern(&bytes[i], target.access.address + i, 1);
    if (source.span)
      checks.unwritten_copy(source.access.thread) = {source.span, source.access.address + i, source.access.site};
  }
  if (!target.span) {
    std::memcpy(target.bytes, bytes.data(), size);
    if (target.written) std::memcpy(target.written, written.data(), size);
    return;
  }
  store_bytes(checks, *target.span, target.access, bytes.data());
  for (std::size_t i = 0; i < size; ++i) {
    if (!written[i]) target.span->shadow.mark_unwritten(target.access.address + i, 1);
  }
}

}  // namespace

const Origin* simcu_origin_of(const void* pointer) {
  const sim::Thread& thread = current_thread();
  return current_checks().origin_of(thread, reinterpret_cast<std::uintptr_t>(pointer));
}

const Origin* simcu_remember_origin(const void* pointer, u32 slot) {
  const Origin* origin = simcu_origin_of(pointer);
  if (origin->space != Space::Local) current_thread().block->remembered[slot] = origin;
  return origin;
}

const Origin* simcu_bad_index(const Origin* origin, const void* element, long index, long length, int axis) {
  const sim::Thread& thread = current_thread();
  if (origin->space == Space::BadIndex) return origin;
  return checks_of(thread.owner())
      .keep(thread,
            {{0, 0, nullptr, Space::BadIndex}, origin, reinterpret_cast<std::uintptr_t>(element), index, length, axis});
}

void* check_access(const Origin* origin, void* address, u32 site, u64 size) {
  const Access access = access_at(address, size, site);
  BlockChecks& checks = checks_of(access.thread.owner());
  origin = check_bounds(checks, origin, access);
  if (!origin) return checks.scratch(size);
  if (!is_tracked(origin)) return address;

  Span& span = span_of(origin);
  const u32 flags = checks.site(site).flags;
  if (flags & kReads && !(size == 4 && access.address % 4 == 0 && span.shadow.is_written(access.address, 4))) {
    check_written(checks, span, access);
  }
  if (!(flags & kWrites)) {
    note_read(checks, span, access);
    return span.storage(access.address);
  }
  for_each_word(checks, span, access, true, [&](auto& race, std::uintptr_t at, unsigned part) {
    if (flags & kAtomic) {
      race.update_atomically(at, part);
    } else {
      race.note_write(at, part);
    }
    span.shadow.mark_written_in_word(at, part);
  });
  checks.send_signal(access.thread, access.address);
  return span.storage(access.address);
}

void check_and_store(const Origin* origin, void* address, u32 site, u64 value, u64 size) {
  const Access access = access_at(address, size, site);
  BlockChecks& checks = checks_of(access.thread.owner());
  origin = check_bounds(checks, origin, access);
  if (!origin) return;
  if (is_tracked(origin)) return store_bytes(checks, span_of(origin), access, reinterpret_cast<const char*>(&value));
  std::memcpy(address, &value, size);
}

void simcu_copy(const CopySide* target_side, const CopySide* source_side, u64 size) {
  if (size == 0) return;
  BlockChecks& checks = checks_of(current_thread().owner());
  const Side source(checks, *source_side, size);
  const Side target(checks, *target_side, size);
  bool whole = source.all_written();
  // As for a scalar: a write that another thread has yet to make turns this into a race.
  if (!whole && source.span && !source.is_written(0)) {
    checks.block.go_last(source.access.thread);
    whole = source.all_written();
  }
  if (source.span) note_read(checks, *source.span, source.access);
  const bool overlaps = source.bytes < target.bytes && target.bytes < source.bytes + size;
  if (!whole || (overlaps && source.span)) return copy_partly_written(checks, target, source);
  if (target.span) return store_bytes(checks, *target.span, target.access, source.bytes);
  std::memmove(target.bytes, source.bytes, size);
  if (target.written) std::memset(target.written, 1, size);
}

void simcu_fill(const Origin* origin, void* address, u32 site, u32 value, u64 size) {
  if (size == 0) return;
  BlockChecks& checks = checks_of(current_thread().owner());
  const Side target(checks, {origin, address, nullptr, site}, size);
  if (!target.span) {
    std::memset(target.bytes, static_cast<int>(value), size);
    return;
  }
  char word[4];
  std::memset(word, static_cast<int>(value), sizeof word);
  for_each_word(checks, *target.span, target.access, true, [&](auto& race, std::uintptr_t at, unsigned part) {
    race.write(at, part, word);
    target.span->shadow.mark_written_in_word(at, part);
  });
}

void simcu_acquire(const void* address) {
  const sim::Thread& thread = current_thread();
  checks_of(thread.owner()).receive_signal(thread, reinterpret_cast<std::uintptr_t>(address));
}

void simcu_read_unwritten_copy(u32 site) {
  sim::Thread& thread = current_thread();
  report_unwritten_copy(checks_of(thread.owner()), thread, site);
}

}  // namespace simcu::sim::abi
