// The part of the scheduler that decides when work runs, and on which thread.
#include <algorithm>

#include "sim/platform/system.hpp"
#include "sim/shuffle.hpp"
#include "sim/streams/scheduler.hpp"

namespace simcu::sim {
namespace {

using namespace std::chrono_literals;

// With the checks off, a host that waits at once runs the work itself, and saves waking a thread.
constexpr auto kEagerDelay = 100us;
// When checking, long enough for a host that forgot to wait to be caught with the work still pending.
constexpr auto kHostFunctionDelay = 20ms;
constexpr auto kObservableDelay = 250ms;
// A host function may be waiting for the very thread that wants it to end.
constexpr auto kHostFunctionPatience = 1s;

thread_local const Work* host_function = nullptr;
thread_local bool is_background_thread = false;

}  // namespace

const Work* Scheduler::current_host_function() { return host_function; }

bool Scheduler::on_background_thread() { return is_background_thread; }

void Scheduler::want(const Clock& goal) {
  for (const Point point : goal) {
    if (const auto found = busy_.find(point.stream); found != busy_.end()) {
      found->second->wanted = std::max(found->second->wanted, point.tick);
    }
  }
}

void Scheduler::want_everything() {
  for (const auto& [number, stream] : busy_) stream->wanted = stream->issued;
}

bool Scheduler::is_ready(const Stream& stream) const {
  if (stream.running || stream.wanted <= stream.finished) return false;
  const Work& next = *stream.tasks.front().work;
  return (running_ == stalled_ || next.kind == Work::Kind::Callback) && is_done(*next.after);
}

// A waiting host takes only what its own goal needs, since other work may spin until that host acts.
Scheduler::Stream* Scheduler::pick(const Clock* within) {
  Stream* best = nullptr;
  std::uint64_t best_rank = 0;
  for (const auto& [number, stream] : busy_) {
    if (!is_ready(*stream)) continue;
    const Work& next = *stream->tasks.front().work;
    if (within && (next.kind == Work::Kind::Callback || tick_of(*within, number) < next.point.tick)) continue;
    // Newest first: of two operations that nothing orders, that is the order which the author least expects.
    const std::uint64_t rank = settings_.seed == 0 ? next.serial : mix(mix(settings_.seed, picks_), number);
    if (!best || rank > best_rank) {
      best = stream;
      best_rank = rank;
    }
  }
  return best;
}

void Scheduler::run_next(Lock& lock, Stream& stream) {
  const std::shared_ptr<Work> work = stream.tasks.front().work;
  std::function<void()> run = std::move(stream.tasks.front().run);
  const bool is_host_function = work->kind == Work::Kind::Callback;
  int& running = is_host_function ? running_host_functions_ : running_;
  ++running;
  ++picks_;
  stream.running = true;
  if (is_host_function) wake_background_if_needed();
  lock.unlock();

  if (is_host_function) host_function = work.get();
  run();
  host_function = nullptr;
  run = nullptr;  // What it captured may call back into the scheduler as it goes.

  lock.lock();
  work->finished = true;
  --running;
  stream.running = false;
  stream.tasks.pop_front();
  ++stream.finished;
  progress_.notify_all();
}

void Scheduler::drive(Lock& lock, const Clock& goal) {
  want(goal);
  ++waiting_hosts_;
  while (!is_done(goal)) {
    if (Stream* stream = pick(&goal)) {
      run_next(lock, *stream);
    } else {
      wake_background_if_needed();
      progress_.wait(lock);
    }
  }
  --waiting_hosts_;
  wake_background_if_needed();
}

void Scheduler::run(const Clock& goal) {
  Lock lock(mutex_);
  drive(lock, goal);
}

bool Scheduler::run_unless_stalled(const Clock& goal) {
  Lock lock(mutex_);
  want(goal);
  wake_background_if_needed();
  while (!is_done(goal)) {
    if (running_ != stalled_ || pick(nullptr)) {
      progress_.wait(lock);
    } else if (running_host_functions_ == 0 ||
               progress_.wait_for(lock, kHostFunctionPatience) == std::cv_status::timeout) {
      return false;
    }
  }
  return true;
}

void Scheduler::set_stalled(bool stalled) {
  const Lock lock(mutex_);
  stalled_ += stalled ? 1 : -1;
  if (!stalled) return;
  want_everything();
  wake_background_if_needed();
  progress_.notify_all();
}

bool Scheduler::has_stalled_kernel() const {
  const Lock lock(mutex_);
  return stalled_ > 0;
}

bool Scheduler::nothing_else_can_run() const {
  const Lock lock(mutex_);
  return waiting_hosts_ > 0 && running_ == stalled_ && running_host_functions_ == 0 &&
         std::none_of(busy_.begin(), busy_.end(), [this](const auto& entry) { return is_ready(*entry.second); });
}

void Scheduler::start_soon(const Work& work, bool host_can_observe) {
  if (stalled_ > 0) {
    want_everything();
    return wake_background_if_needed();
  }
  const bool is_host_function = work.kind == Work::Kind::Callback;
  if (settings_.checking && !is_host_function && !host_can_observe) return;
  if (deadline_ && !is_host_function) return;
  const auto delay = !settings_.checking ? kEagerDelay : is_host_function ? kHostFunctionDelay : kObservableDelay;
  const Time when = std::chrono::steady_clock::now() + delay;
  if (deadline_ && *deadline_ <= when) return;
  deadline_ = when;
  // A timer that is already running looks at the deadline again when it fires.
  if (!timer_running_ || is_host_function) wake_background();
}

void Scheduler::wake_background_if_needed() {
  if (pick(nullptr)) wake_background();
}

void Scheduler::wake_background() {
  if (idle_threads_ > 0) return work_available_.notify_one();
  ++idle_threads_;
  start_thread("simcu streams", [this] { serve(); });
}

void Scheduler::serve() {
  is_background_thread = true;
  Lock lock(mutex_);
  for (;;) {
    if (deadline_ && *deadline_ <= std::chrono::steady_clock::now()) {
      deadline_.reset();
      want_everything();
    }
    if (Stream* stream = pick(nullptr)) {
      --idle_threads_;
      // This one may be held up for long, so another must keep the time.
      if (deadline_ && !timer_running_) wake_background();
      run_next(lock, *stream);
      ++idle_threads_;
    } else if (deadline_) {
      timer_running_ = true;
      work_available_.wait_until(lock, Time(*deadline_));
      timer_running_ = false;
    } else {
      work_available_.wait(lock);
    }
  }
}

}  // namespace simcu::sim
