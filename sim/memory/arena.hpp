#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

namespace simcu::sim {

enum class HostAccess : char { None, Read, Full };

/// The address range of all simulated memory. A guarded arena is one file mapped twice: programs get addresses
/// in a mapping that the host cannot touch until allowed, and the simulator works through the other.
/// Callers serialise `take` and `give_back`.
class Arena {
 public:
  explicit Arena(bool guarded);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Returns 0 if there is no room.
  std::uintptr_t take(std::size_t size, std::size_t alignment);
  void give_back(std::uintptr_t start, std::size_t size);
  /// Returns the whole pages of a range to the system.
  void discard(std::uintptr_t start, std::size_t size) const;
  /// Covers every page that the range touches.
  void allow(std::uintptr_t start, std::size_t size, HostAccess access) const;

  [[nodiscard]] bool contains(std::uintptr_t address) const { return address - base_ < size_; }
  /// What to add to a program's address to get one that is always usable.
  [[nodiscard]] std::uintptr_t to_storage() const { return to_storage_; }

 private:
  void add_hole(std::uintptr_t start, std::size_t size);
  void remove_hole(std::uintptr_t start, std::size_t size);

  std::uintptr_t base_ = 0;
  std::size_t size_ = 0;
  std::uintptr_t to_storage_ = 0;
  std::map<std::uintptr_t, std::size_t> holes_;
  std::set<std::pair<std::size_t, std::uintptr_t>> holes_by_size_;
};

}  // namespace simcu::sim
