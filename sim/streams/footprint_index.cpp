#include "sim/streams/footprint_index.hpp"

#include <algorithm>

namespace simcu::sim {

FootprintIndex::Key FootprintIndex::key_of(const Work& work, const Footprint& footprint) {
  const auto bits = static_cast<unsigned>(64 - __builtin_clzll((footprint.end() - footprint.start) | 1));
  return {2 * bits + footprint.writes, footprint.start, work.point.stream, work.point.tick};
}

void FootprintIndex::add(const std::shared_ptr<const Work>& work) {
  for (const Footprint& footprint : work->footprints)
    entries_.emplace(key_of(*work, footprint), Transfer{work, &footprint});
}

void FootprintIndex::remove(const Work& work) {
  for (const Footprint& footprint : work.footprints) entries_.erase(key_of(work, footprint));
}

std::vector<Transfer> FootprintIndex::unordered_with(const Work& work, std::uintptr_t start, std::uintptr_t end,
                                                     bool writes) const {
  std::vector<Transfer> found;
  for (auto at = entries_.begin(); at != entries_.end();) {
    const auto [its_class, its_start, stream, tick] = at->first;
    const std::uintptr_t lowest = start - std::min(start, (std::uintptr_t{1} << its_class / 2) - 1);
    if (its_start >= end || (!writes && !at->second.footprint->writes)) {
      at = entries_.lower_bound({its_class + 1, 0, 0, 0});
    } else if (its_start < lowest) {
      at = entries_.lower_bound({its_class, lowest, 0, 0});
    } else if (stream == work.point.stream || work.precedes(*at->second.work)) {
      at = entries_.lower_bound({its_class, its_start, stream + 1, 0});
    } else if (const std::uint64_t followed = tick_of(work.after.get(), stream); tick <= followed) {
      at = entries_.lower_bound({its_class, its_start, stream, followed + 1});
    } else {
      if (at->second.footprint->end() > start && !at->second.work->precedes(work)) found.push_back(at->second);
      ++at;
    }
  }
  return found;
}

}  // namespace simcu::sim
