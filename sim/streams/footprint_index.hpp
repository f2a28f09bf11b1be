#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "sim/streams/work.hpp"

namespace simcu::sim {

/// One footprint of a copy, a fill, or a stream-ordered allocation or free.
struct Transfer {
  std::shared_ptr<const Work> work;
  const Footprint* footprint;
};

/// Finds transfers by address, in a time that does not depend on how many streams have some.
class FootprintIndex {
 public:
  void add(const std::shared_ptr<const Work>& work);
  void remove(const Work& work);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// The transfers that may conflict with an access by `work` to a range, and that nothing orders with it.
  [[nodiscard]] std::vector<Transfer> unordered_with(const Work& work, std::uintptr_t start, std::uintptr_t end,
                                                     bool writes) const;

 private:
  /// A class, the start, the stream and the tick. A class is the reads, or the writes, of lengths with as many bits.
  using Key = std::tuple<unsigned, std::uintptr_t, StreamNumber, std::uint64_t>;
  static Key key_of(const Work& work, const Footprint& footprint);

  std::map<Key, Transfer> entries_;
};

}  // namespace simcu::sim
