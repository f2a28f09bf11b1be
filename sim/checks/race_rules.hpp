// How an access changes the cells of its bytes, and which remembered accesses it may race with.
//
// Cells hold the last write and two reads. Of three reads that nothing orders, the two furthest apart stay:
// whatever follows both of them follows the third too, unless it does so through a fence.
// Atomics count as both. A store that others may yet race with moves to the first read's place when an atomic, or
// a store of the same value, takes its own.
#pragma once

#include "sim/checks/block_checks.hpp"

namespace simcu::sim {

/// Whether a read of shared memory can neither race nor add to what its cells hold: it was written before
/// the last barrier, and since then two threads have read it that are as far apart as this one is from them.
/// Most reads of a tile are of this kind.
inline bool is_redundant_shared_read(const BlockChecks& checks, const Cells& cells) {
  const std::uint64_t unordered_from = checks.first_cell_without_order();
  if (cells.second_read < unordered_from || cells.read < unordered_from || cells.write >= unordered_from) return false;
  const Cell first(cells.read);
  const Cell second(cells.second_read);
  return !Cell(first.bits | second.bits).is_atomic() &&
         (!first.has_warp_of(second) || first.thread() / kWarpSize == current_thread().warp());
}

/// The cell that a plain access takes, in the commonest cases of the rules below. A store also clears the others.
enum class Place : char { Unknown, None, Write, Read, SecondRead };

template <abi::Space Space, bool Writes>
[[gnu::always_inline]] inline Place place_for(const BlockChecks& checks, const Cells& cells, Cell mine) {
  auto load = [](const std::uint64_t& cell) { return Cell(peek_at(cell)); };
  auto is_old = [&](Cell cell) { return __builtin_expect(checks.precedes_all<Space>(cell), 1); };
  auto is_own = [&](Cell cell) { return cell.has_thread_and_epoch_of(mine); };
  if (const Cell last = load(cells.write); !is_old(last) && !is_own(last)) return Place::Unknown;
  const Cell first = load(cells.read);
  const Cell second = load(cells.second_read);
  if (Writes) return is_old(second) && (is_old(first) || is_own(first)) ? Place::Write : Place::Unknown;
  if (is_old(first)) return is_old(second) ? Place::Read : Place::Unknown;
  if (first.is_atomic() || is_own(first)) return Place::Unknown;
  if (is_old(second)) return Place::SecondRead;
  if (second.is_atomic() || first.epoch() != mine.epoch() || second.epoch() != mine.epoch()) return Place::Unknown;
  return first.has_warp_of(second) ? Place::SecondRead : Place::None;
}

/// Each rule calls `meet` with the accesses that conflict with this one, and that no barrier or stream order
/// separates from it.
template <abi::Space Space, bool Simple = false>
class RaceRules {
 public:
  RaceRules(const BlockChecks& checks, const Thread& thread, u32 site, std::uint64_t atomicity = 0)
      : checks_(checks), thread_(thread), mine_(checks.cell_for(thread, site).bits | atomicity) {}

  template <class Meet>
  [[gnu::always_inline]] void read(Cells& cells, Meet& meet) const {
    note_overlapping(cells, meet);
    must_follow(Cell(cells.write), meet);
  }

  template <class Meet>
  [[gnu::always_inline]] void update_atomically(Cells& cells, Meet& meet) const {
    note_overlapping(cells, meet);
    const Cell last(cells.write);
    if (last.repeats(mine_)) return;
    if (!follows(last)) {
      meet(last);
    } else if (may_race_with_atomics(last) && (cells.read == mine_.bits || last.repeats(Cell(cells.read)))) {
      if (follows(Cell(cells.second_read))) cells.second_read = mine_.bits;
      cells.read = last.bits;
    }
    cells.write = mine_.bits;
  }

  /// `keeps_value` says whether the store leaves memory as it is.
  template <class KeepsValue, class Meet>
  [[gnu::always_inline]] void write(Cells& cells, KeepsValue keeps_value, Meet& meet) const {
    // Stores of one value give that value in any order.
    std::uint64_t repeated = 0;
    auto meet_unless_repeated = [&](Cell rival, bool is_store) {
      if (follows(rival)) return;
      if (!is_store || !keeps_value()) return meet(rival);
      repeated = rival.bits | Cell::kRepeatedStore;
    };
    meet_unless_repeated(Cell(cells.write), !Cell(cells.write).is_atomic());
    if (cells.read != 0) {
      meet_unless_repeated(Cell(cells.read), Cell(cells.read).is_repeated_store());
      if (cells.second_read != 0) must_follow(Cell(cells.second_read), meet);
    }
    // What follows this store follows those reads too, and the cells are free for later ones.
    cells = {mine_.bits, repeated, 0};
  }

  template <class Meet>
  void write_volatile(Cells& cells, Meet& meet) const {
    must_follow(Cell(cells.write), meet);
    must_follow(Cell(cells.read), meet);
    must_follow(Cell(cells.second_read), meet);
    cells.write = mine_.bits;
  }

 private:
  enum Distance : char { kInWarp, kInBlock, kInLaunch, kBeyond };

  [[gnu::always_inline]] bool follows(Cell cell) const {
    return checks_.template follows<Space, Simple>(thread_, cell);
  }

  template <class Meet>
  [[gnu::always_inline]] void must_follow(Cell cell, Meet& meet) const {
    if (!follows(cell)) meet(cell);
  }

  /// Whether it is a plain access of this block that some other thread may not follow.
  [[gnu::always_inline]] bool may_race_with_atomics(Cell cell) const {
    return !cell.is_atomic() && !checks_.template precedes_all<Space>(cell) &&
           (Space == abi::Space::Shared || checks_.template owns<Simple>(cell.epoch()));
  }

  [[gnu::always_inline]] Distance distance(Cell cell) const {
    if (Space == abi::Space::Global && !checks_.template owns<Simple>(cell.epoch()))
      return cell.epoch() < checks_.launch->epochs.first ? kBeyond : kInLaunch;
    return cell.thread() / kWarpSize == thread_.warp() ? kInWarp : kInBlock;
  }

  /// Then a third adds nothing, and workers that all read one table do not fight over its cells.
  [[gnu::always_inline]] bool are_reads_by_two_blocks(Cell first, Cell second) const {
    const Extent& all = checks_.launch->epochs;
    return Space == abi::Space::Global && !Cell(first.bits | second.bits | mine_.bits).is_atomic() &&
           all.holds(first.epoch()) && all.holds(second.epoch()) &&
           all.block_of(first.epoch()) != all.block_of(second.epoch()) && !checks_.launch->fences.any_sent();
  }

  /// Reads may overlap with reads, and atomics with atomics.
  template <class Meet>
  [[gnu::always_inline]] void note_overlapping(Cells& cells, Meet& meet) const {
    const Cell first(cells.read);
    const Cell second(cells.second_read);
    if (first.repeats(mine_)) return;
    if (follows(first)) {
      if (!mine_.is_atomic() || !may_race_with_atomics(first)) {
        cells.read = mine_.bits;
      } else if (follows(second)) {
        if (!second.is_atomic() && second.bits > first.bits) cells.read = second.bits;
        cells.second_read = mine_.bits;
      }
    } else {
      if (first.is_atomic() != mine_.is_atomic()) meet(first);
      if (second.repeats(mine_)) return;
      if (follows(second) || (distance(first) == distance(second) && !are_reads_by_two_blocks(first, second)))
        cells.second_read = mine_.bits;
    }
    if (second.is_atomic() != mine_.is_atomic()) must_follow(second, meet);
  }

  const BlockChecks& checks_;
  const Thread& thread_;
  const Cell mine_;
};

}  // namespace simcu::sim
