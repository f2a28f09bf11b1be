// shared-race, global-race, and stream-race between kernels.
//
// Each word remembers its last write and two reads. Of three reads that nothing orders, the two furthest apart
// stay: whatever follows both of them follows the third too, unless it does so through a fence.
// A word that is accessed in parts hands its cells down to its bytes.
#pragma once

#include <cstring>

#include "sim/checks/block_checks.hpp"

namespace simcu::sim {

/// `earlier` conflicts with `access`, and no barrier or stream order separates them.
void judge_conflict(BlockChecks& checks, Span& span, const Access& access, Cell earlier);
/// Makes the word at `address` refer to its bytes' cells.
void split_word(Shadow& shadow, std::uintptr_t address);

/// Whether a read of a shared word can neither race nor add to what its cells hold: the word was written before
/// the last barrier, and since then two threads have read it that are as far apart as this one is from them.
/// Most reads of a tile are of this kind.
inline bool is_redundant_shared_read(const BlockChecks& checks, const Cells& cells, std::size_t word, u32 warp) {
  const std::uint64_t unordered_from = checks.first_cell_without_order();
  const Cell first(cells.read[word]);
  if (cells.write[word] >= unordered_from || first.bits < unordered_from || !first.is_marked()) return false;
  const Cell second(cells.second_read[word]);
  const u32 first_warp = first.thread() / kWarpSize;
  return second.bits >= unordered_from && !first.is_atomic() && !second.is_atomic() &&
         (first_warp == warp || first_warp != second.thread() / kWarpSize);
}

template <abi::Space Space>
class RaceCheck {
 public:
  RaceCheck(BlockChecks& checks, Span& span, const Access& access)
      : checks_(checks), span_(span), access_(access), mine_(checks.cell_for(access.thread, access.site)) {}

  /// These take a range within one word.
  [[gnu::always_inline]] void read(std::uintptr_t address, unsigned size) {
    if (size == 4 && read_cell(span_.shadow.words(), span_.shadow.word_of(address))) return;
    for_each_byte(address, size, [this](const Cells& cells, std::size_t i, unsigned) { read_cell(cells, i); });
  }

  void update_atomically(std::uintptr_t address, unsigned size) {
    mine_.bits |= Cell::kAtomic;
    if (size == 4 && update_cell(span_.shadow.words(), span_.shadow.word_of(address))) return;
    for_each_byte(address, size, [this](const Cells& cells, std::size_t i, unsigned) { update_cell(cells, i); });
  }

  /// Also makes the store.
  [[gnu::always_inline]] void write(std::uintptr_t address, unsigned size, const char* value) {
    char* storage = span_.storage(address);
    if (size == 4 && write_cell<std::uint32_t>(span_.shadow.words(), span_.shadow.word_of(address), storage, value))
      return;
    for_each_byte(address, size, [&](const Cells& cells, std::size_t i, unsigned offset) {
      write_cell<std::uint8_t>(cells, i, storage + offset, value + offset);
    });
  }

  /// For a store that the caller makes whole, as a volatile one must be.
  void note_write(std::uintptr_t address, unsigned size) {
    if (size == 4 && write_cell<void>(span_.shadow.words(), span_.shadow.word_of(address), nullptr, nullptr)) return;
    for_each_byte(address, size, [this](const Cells& cells, std::size_t i, unsigned) {
      write_cell<void>(cells, i, nullptr, nullptr);
    });
  }

 private:
  // Shared memory belongs to one worker. In global memory, each side of a race publishes its own cell before
  // it looks at the other's, so that one of two simultaneous accesses sees the other.
  static constexpr bool kConcurrent = Space == abi::Space::Global;

  static Cell load(const std::uint64_t& cell) { return kConcurrent ? load_cell(cell) : Cell(cell); }
  static void publish(std::uint64_t& cell, std::uint64_t bits) {
    if constexpr (kConcurrent) {
      __atomic_store_n(&cell, bits, __ATOMIC_SEQ_CST);
    } else {
      cell = bits;
    }
  }
  static bool replace(std::uint64_t& cell, Cell expected, std::uint64_t bits) {
    if constexpr (kConcurrent) {
      return __atomic_compare_exchange_n(&cell, &expected.bits, bits, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    } else {
      cell = bits;
      return true;
    }
  }
  static Cell load_when_unlocked(const std::uint64_t& cell) {
    Cell value = load(cell);
    while (kConcurrent && value.is_marked()) value = load(cell);
    return value;
  }

  [[nodiscard]] bool follows(Cell cell) const { return checks_.template follows<Space>(access_.thread, cell); }
  void must_follow(Cell cell) {
    if (!follows(cell)) judge_conflict(checks_, span_, access_, cell);
  }

  template <class Visit>
  [[gnu::noinline]] void for_each_byte(std::uintptr_t address, unsigned size, Visit visit) {
    Shadow& shadow = span_.shadow;
    if (!load(shadow.words().write[shadow.word_of(address)]).is_split()) split_word(shadow, address);
    const Cells& cells = shadow.bytes();
    for (unsigned offset = 0; offset < size; ++offset) visit(cells, shadow.byte_of(address) + offset, offset);
  }

  /// 0 within the warp, 1 within the block, 2 within the launch, 3 beyond.
  [[nodiscard]] int distance(Cell cell) const {
    if (kConcurrent && !checks_.owns(cell.epoch())) return cell.epoch() < checks_.launch->epochs.first ? 3 : 2;
    return cell.thread() / kWarpSize == access_.thread.warp() ? 0 : 1;
  }

  /// Reads may overlap with reads, and atomics with atomics.
  [[gnu::always_inline]] void note_overlapping(const Cells& cells, std::size_t i) {
    for (;;) {
      const Cell first = load(cells.read[i]);
      if (first.repeats(mine_)) return;
      if (!follows(first)) return note_beside(cells, i, first);
      if (first.is_marked()) check_kind(load(cells.second_read[i]));
      if (replace(cells.read[i], first, mine_.bits | (first.bits & Cell::kMark))) return;
    }
  }

  void check_kind(Cell other) {
    if (other.is_atomic() != mine_.is_atomic()) must_follow(other);
  }

  [[gnu::always_inline]] void note_beside(const Cells& cells, std::size_t i, Cell first) {
    check_kind(first);
    if (first.is_marked()) {
      const Cell second = load(cells.second_read[i]);
      if (second.repeats(mine_)) return;
      check_kind(second);
      if (distance(first) == distance(second) || follows(second)) publish(cells.second_read[i], mine_.bits);
    } else if constexpr (kConcurrent) {
      __atomic_store_n(&cells.second_read[i], mine_.bits, __ATOMIC_RELAXED);
      __atomic_fetch_or(&cells.read[i], Cell::kMark, __ATOMIC_SEQ_CST);
    } else {
      cells.second_read[i] = mine_.bits;
      cells.read[i] |= Cell::kMark;
    }
  }

  // These return false, having judged nothing, if the word is split.

  [[gnu::always_inline]] bool read_cell(const Cells& cells, std::size_t i) {
    note_overlapping(cells, i);
    const Cell write = load_when_unlocked(cells.write[i]);
    if (write.is_split()) return false;
    must_follow(write);
    return true;
  }

  bool update_cell(const Cells& cells, std::size_t i) {
    note_overlapping(cells, i);
    for (;;) {
      const Cell write = load_when_unlocked(cells.write[i]);
      if (write.is_split()) return false;
      if (write.repeats(mine_)) return true;
      if (!replace(cells.write[i], write, mine_.bits)) continue;
      must_follow(write);
      return true;
    }
  }

  template <class Value>
  [[gnu::always_inline]] bool write_cell(const Cells& cells, std::size_t i, char* storage, const char* value) {
    Cell write(0);
    do {
      write = load_when_unlocked(cells.write[i]);
      if (write.is_split()) return false;
    } while (!replace(cells.write[i], write, mine_.bits | Cell::kMark));
    bool same_value = false;
    if constexpr (!std::is_void_v<Value>) {
      same_value = !follows(write) && !write.is_atomic() && std::memcmp(storage, value, sizeof(Value)) == 0;
      std::memcpy(storage, value, sizeof(Value));
    }
    __atomic_store_n(&cells.write[i], mine_.bits, __ATOMIC_RELEASE);
    // Stores of one value give that value in any order.
    if (!same_value) must_follow(write);

    const Cell first = load(cells.read[i]);
    if (first.bits == 0) return true;
    must_follow(first);
    if (first.is_marked()) must_follow(load(cells.second_read[i]));
    // What follows this store follows those reads too, and the cells are free for later ones.
    if constexpr (!std::is_void_v<Value>) __atomic_store_n(&cells.read[i], 0, __ATOMIC_RELAXED);
    return true;
  }

  BlockChecks& checks_;
  Span& span_;
  const Access& access_;
  Cell mine_;
};

}  // namespace simcu::sim
