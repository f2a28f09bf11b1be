#include "sim/streams/history.hpp"

#include <algorithm>

namespace simcu::sim {
namespace {

// Bounds the memory of a program that never waits.
constexpr std::size_t kLongestHistory = 4096;

template <class Works>
auto first_not_waited_for(Works& works) {
  return std::partition_point(works.begin(), works.end(),
                              [](const auto& work) { return work->waited_before != Work::kNever; });
}

}  // namespace

void History::add(const std::shared_ptr<Work>& work) {
  const std::lock_guard lock(mutex_);
  auto& works = streams_[work->point.stream];
  works.push_back(work);
  if (works.size() > kLongestHistory) works.pop_front();
}

void History::mark_waited(Point point, std::uint64_t next_serial) {
  const std::lock_guard lock(mutex_);
  const auto stream = streams_.find(point.stream);
  if (stream == streams_.end()) return;
  auto& works = stream->second;
  for (auto at = first_not_waited_for(works); at != works.end() && (*at)->point.tick <= point.tick; ++at) {
    (*at)->waited_before = next_serial;
  }
}

void History::retire(std::uint64_t oldest_unfinished) {
  const std::lock_guard lock(mutex_);
  for (auto stream = streams_.begin(); stream != streams_.end();) {
    auto& works = stream->second;
    while (!works.empty() && works.front()->waited_before <= oldest_unfinished) works.pop_front();
    stream = works.empty() ? streams_.erase(stream) : std::next(stream);
  }
}

WorkList History::unordered_with(const Work& work) const {
  const std::lock_guard lock(mutex_);
  WorkList unordered;
  for (const auto& [stream, works] : streams_) {
    if (stream == work.point.stream) continue;
    auto at =
        std::partition_point(works.begin(), works.end(), [&](const auto& other) { return other->precedes(work); });
    for (; at != works.end() && !work.precedes(**at); ++at) unordered.push_back(*at);
  }
  return unordered;
}

WorkList History::not_waited_for() const {
  const std::lock_guard lock(mutex_);
  WorkList list;
  for (const auto& [stream, works] : streams_) list.insert(list.end(), first_not_waited_for(works), works.end());
  return list;
}

}  // namespace simcu::sim
