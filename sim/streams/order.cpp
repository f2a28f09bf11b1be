// The part of the scheduler that keeps streams, and decides what is ordered with what.
#include <algorithm>

#include "sim/streams/scheduler.hpp"

namespace simcu::sim {
namespace {

constexpr std::size_t kLongestQueue = 1000;

void advance(Clock& clock, Point point) {
  const auto at = std::partition_point(clock.begin(), clock.end(), [&](Point p) { return p.stream < point.stream; });
  if (at != clock.end() && at->stream == point.stream) {
    at->tick = std::max(at->tick, point.tick);
  } else {
    clock.insert(at, point);
  }
}

Clock clock_of(std::vector<Point> points) {
  std::sort(points.begin(), points.end(),
            [](Point a, Point b) { return a.stream != b.stream ? a.stream < b.stream : a.tick > b.tick; });
  points.erase(std::unique(points.begin(), points.end(), [](Point a, Point b) { return a.stream == b.stream; }),
               points.end());
  return points;
}

void refuse_in_host_function() {
  if (Scheduler::current_host_function()) {
    throw Error(ErrorCode::NotPermitted, "a host function that runs in a stream must not use the device");
  }
}

}  // namespace

Scheduler::Scheduler(const Settings& settings, History& history, std::function<void()> after_wait)
    : settings_(settings), history_(history), after_wait_(std::move(after_wait)) {
  for (int device = 0; device < static_cast<int>(settings.devices.size()); ++device) {
    Stream& stream = streams_[default_stream(device)];
    stream.number = default_stream(device);
    stream.device = device;
  }
}

StreamNumber Scheduler::create_stream(int device, StreamKind kind) {
  const Lock lock(mutex_);
  Stream& stream = streams_[++last_stream_];
  stream.number = last_stream_;
  stream.device = device;
  stream.blocking = kind == StreamKind::Blocking;
  return stream.number;
}

std::optional<int> Scheduler::device_of(StreamNumber stream) const {
  const Lock lock(mutex_);
  const auto found = streams_.find(stream);
  if (found == streams_.end() || found->second.destroyed) return std::nullopt;
  return found->second.device;
}

bool Scheduler::is_blocking(StreamNumber stream) const {
  const Lock lock(mutex_);
  return streams_.at(stream).blocking;
}

void Scheduler::destroy_stream(StreamNumber stream) {
  const Lock lock(mutex_);
  if (busy_.count(stream)) {
    streams_.at(stream).destroyed = true;
  } else {
    streams_.erase(stream);
  }
}

void Scheduler::destroy_streams_of(int device) {
  std::vector<StreamNumber> created;
  {
    const Lock lock(mutex_);
    for (const auto& [number, stream] : streams_) {
      if (stream.device == device && number < kFirstDefault) created.push_back(number);
    }
  }
  for (const StreamNumber number : created) destroy_stream(number);
}

Clock Scheduler::goal_of(const Work& work) {
  Clock goal = *work.after;
  advance(goal, work.point);
  return goal;
}

void Scheduler::add_work_of(const Stream& stream, std::vector<Point>& points) {
  points.insert(points.end(), stream.after->begin(), stream.after->end());
  points.insert(points.end(), stream.awaited.begin(), stream.awaited.end());
  points.push_back({stream.number, stream.issued});
}

void Scheduler::merge_awaited(Stream& stream) {
  if (stream.awaited.empty()) return;
  const Clock added = clock_of(std::exchange(stream.awaited, {}));
  Clock both(added.size() + stream.after->size());
  std::merge(added.begin(), added.end(), stream.after->begin(), stream.after->end(), both.begin(),
             [](Point a, Point b) { return a.stream < b.stream; });
  auto merged = std::make_shared<Clock>();
  for (const Point point : both) {
    const auto other = busy_.find(point.stream);
    if (other == busy_.end() || other->second == &stream || other->second->waited >= point.tick) continue;
    if (merged->empty() || merged->back().stream != point.stream) merged->push_back(point);
    merged->back().tick = std::max(merged->back().tick, point.tick);
  }
  stream.after = std::move(merged);
}

void Scheduler::add_default_stream_rules(Stream& stream, std::vector<Point>& earlier) {
  auto follow_all_of = [&](const Stream& other) {
    if (tick_of(*stream.after, other.number) < other.issued) add_work_of(other, earlier);
  };
  const StreamNumber legacy = default_stream(stream.device);
  if (stream.number == legacy) {
    for (auto at = unfollowed_.begin(); at != unfollowed_.end();) {
      const Stream& other = *busy_.at(*at);
      if (other.device == stream.device) follow_all_of(other);
      at = other.device == stream.device ? unfollowed_.erase(at) : std::next(at);
    }
  } else if (const auto found = busy_.find(legacy); stream.blocking && found != busy_.end()) {
    follow_all_of(*found->second);
  }
}

void Scheduler::enqueue(StreamNumber stream_number, Task task, const Work* awaited,
                        const std::function<bool()>& issued) {
  refuse_in_host_function();
  Lock lock(mutex_);
  Stream& stream = streams_.at(stream_number);
  std::vector<Point> earlier = awaited ? goal_of(*awaited) : Clock();
  add_default_stream_rules(stream, earlier);
  stream.awaited.insert(stream.awaited.end(), earlier.begin(), earlier.end());
  // Nothing refers to an event wait but its own stream, so its clock need not repeat what that already follows.
  if (!awaited || stream.awaited.size() > kLongestQueue + stream.after->size()) merge_awaited(stream);

  Work& work = *task.work;
  work.point = {stream_number, ++stream.issued};
  work.device = stream.device;
  work.in_default_stream = stream_number >= kFirstDefault;
  work.serial = next_serial_++;
  work.after = awaited ? std::make_shared<Clock>(clock_of(std::move(earlier))) : stream.after;
  busy_[stream_number] = &stream;
  unwanted_.insert(stream_number);
  if (stream.blocking && !work.in_default_stream) unfollowed_.insert(stream_number);
  if (stream.tasks.empty()) oldest_serials_.insert(work.serial);
  if (settings_.checking && (work.kind == Work::Kind::Kernel || !work.footprints.empty())) history_.add(task.work);
  stream.tasks.push_back(std::move(task));
  start_soon(work, issued());
  if (stream.tasks.size() > kLongestQueue) drive(lock, goal_of(*stream.tasks.front().work));
}

Clock Scheduler::goal_of_stream(StreamNumber stream_number) const {
  const Lock lock(mutex_);
  const Stream& asked = streams_.at(stream_number);
  Clock goal;
  add_work_of(asked, goal);
  if (stream_number >= kFirstDefault) {
    for (const auto& [other_number, other] : busy_) {
      if (other->blocking && other->device == asked.device) add_work_of(*other, goal);
    }
  }
  return clock_of(std::move(goal));
}

Clock Scheduler::goal_of_device(std::optional<int> device) const {
  const Lock lock(mutex_);
  Clock goal;
  for (const auto& [number, stream] : busy_) {
    if (!device || stream->device == *device) add_work_of(*stream, goal);
  }
  return clock_of(std::move(goal));
}

std::size_t Scheduler::first_undone(const Clock& goal, std::size_t first) const {
  for (; first < goal.size(); ++first) {
    const auto found = busy_.find(goal[first].stream);
    if (found != busy_.end() && found->second->finished < goal[first].tick) break;
  }
  return first;
}

void Scheduler::mark_waited(Lock& lock, const Clock& goal) {
  for (const Point point : goal) {
    const auto found = busy_.find(point.stream);
    if (found == busy_.end() || found->second->waited >= point.tick) continue;
    Stream& stream = *found->second;
    stream.waited = point.tick;
    history_.mark_waited(point, next_serial_);
    if (stream.waited < stream.issued) continue;
    busy_.erase(found);
    unwanted_.erase(point.stream);
    unfollowed_.erase(point.stream);
    if (stream.destroyed) streams_.erase(point.stream);
  }
  if (busy_.empty()) deadline_.reset();
  const std::uint64_t oldest = oldest_unfinished_locked();
  lock.unlock();
  history_.retire(oldest);
  after_wait_();
}

void Scheduler::wait(const Clock& goal) {
  refuse_in_host_function();
  Lock lock(mutex_);
  drive(lock, goal);
  mark_waited(lock, goal);
}

bool Scheduler::query(const Clock& goal) {
  refuse_in_host_function();
  Lock lock(mutex_);
  if (first_undone(goal) == goal.size()) {
    mark_waited(lock, goal);
    return true;
  }
  want(goal);
  wake_background_if_needed();
  return false;
}

void Scheduler::note_host_function(const Work& work) {
  Clock goal = *work.after;
  advance(goal, {work.point.stream, work.point.tick - 1});
  Lock lock(mutex_);
  mark_waited(lock, goal);
}

std::uint64_t Scheduler::next_serial() const {
  const Lock lock(mutex_);
  return next_serial_;
}

std::uint64_t Scheduler::oldest_unfinished() const {
  const Lock lock(mutex_);
  return oldest_unfinished_locked();
}

std::uint64_t Scheduler::oldest_unfinished_locked() const {
  return oldest_serials_.empty() ? next_serial_ : *oldest_serials_.begin();
}

}  // namespace simcu::sim
