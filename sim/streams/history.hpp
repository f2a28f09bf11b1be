#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/streams/work.hpp"

namespace simcu::sim {

using WorkList = std::vector<std::shared_ptr<Work>>;

/// The work, run or not, that something may still race with.
class History {
 public:
  void add(const std::shared_ptr<Work>& work);
  void mark_waited(Point point, std::uint64_t next_serial);
  /// Drops what precedes all work from `oldest_unfinished` on.
  void retire(std::uint64_t oldest_unfinished);

  /// The work that neither precedes nor follows `work`.
  [[nodiscard]] WorkList unordered_with(const Work& work) const;
  [[nodiscard]] WorkList not_waited_for() const;

 private:
  mutable std::mutex mutex_;
  std::map<StreamNumber, std::deque<std::shared_ptr<Work>>> streams_;
};

}  // namespace simcu::sim
