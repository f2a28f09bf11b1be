#pragma once

#include <cstddef>
#include <cstdint>

namespace simcu::sim {

/// The accesses remembered for 1, 2 or 4 bytes. The race checks give the values their meaning; 0 is no access.
struct Cells {
  std::uint64_t write;
  std::uint64_t read;
  std::uint64_t second_read;
};

/// One `Cells` stands for 2^grain bytes.
using Grain = unsigned;
inline constexpr Grain kWordGrain = 2;

/// The coarsest grain at which a range has cells of its own.
constexpr Grain grain_of(std::uintptr_t address, std::size_t size) {
  return static_cast<Grain>(__builtin_ctzll(address | size | 1U << kWordGrain));
}

/// Fills `count` cells that are `steps` grains finer than `coarse`. Both may start at the same place.
inline void refine(const Cells* coarse, Cells* fine, std::size_t count, unsigned steps) {
  while (count-- > 0) fine[count] = coarse[count >> steps];
}

/// The most bytes that `pack` makes of one `Cells`.
inline constexpr std::size_t kLargestPackedCells = 27;

/// Stores cells without loss, in few bytes if they are regular. Returns the end of the bytes.
std::uint8_t* pack(const Cells* cells, std::size_t count, std::uint8_t* bytes);
void unpack(const std::uint8_t* bytes, Cells* cells, std::size_t count);

}  // namespace simcu::sim
