// Neighbouring cells mostly differ by a constant step, such as one thread, and the same few steps recur. So each
// run of equal steps is a byte that names a recent step, then the step if it is new, then the length if over 1.
#include "sim/memory/cells.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace simcu::sim {
namespace {

using RecentSteps = std::array<std::uint64_t, 64>;

constexpr unsigned kNewStep = 64;
constexpr unsigned kHasLength = 128;
constexpr std::size_t kLongestRun = 256;
constexpr std::uint64_t Cells::* kCellFields[] = {&Cells::write, &Cells::read, &Cells::second_read};

}  // namespace

std::uint8_t* pack(const Cells* cells, std::size_t count, std::uint8_t* bytes) {
  RecentSteps recent{};
  for (const auto field : kCellFields) {
    std::uint64_t previous = 0;
    for (std::size_t i = 0; i < count;) {
      const std::uint64_t step = cells[i].*field - previous;
      const std::size_t start = i;
      const std::size_t limit = std::min(count, start + kLongestRun);
      do {
        previous += step;
        ++i;
      } while (i < limit && cells[i].*field == previous + step);

      const auto place = static_cast<unsigned>(step * 0x9e3779b97f4a7c15U >> 58);
      const bool is_new = recent[place] != step;
      const bool has_length = i - start > 1;
      *bytes++ = static_cast<std::uint8_t>(place | (is_new ? kNewStep : 0) | (has_length ? kHasLength : 0));
      if (is_new) {
        recent[place] = step;
        std::memcpy(bytes, &step, sizeof step);
        bytes += sizeof step;
      }
      if (has_length) *bytes++ = static_cast<std::uint8_t>(i - start - 1);
    }
  }
  return bytes;
}

void unpack(const std::uint8_t* bytes, Cells* cells, std::size_t count) {
  RecentSteps recent{};
  for (const auto field : kCellFields) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < count;) {
      const unsigned head = *bytes++;
      std::uint64_t& known = recent[head % recent.size()];
      if (head & kNewStep) {
        std::memcpy(&known, bytes, sizeof known);
        bytes += sizeof known;
      }
      const std::uint64_t step = known;
      for (const std::size_t end = i + 1 + (head & kHasLength ? *bytes++ : 0U); i < end; ++i)
        cells[i].*field = value += step;
    }
  }
}

}  // namespace simcu::sim
