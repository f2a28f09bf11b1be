#include "cuda_backend/callbacks.hpp"

namespace simcu::cuda {

void Callbacks::add(void* stream, std::function<void(ErrorCode)> function) {
  std::unique_lock lock(mutex_);
  Entry& entry = pending_.emplace_front();
  entry.owner = this;
  entry.function = std::move(function);
  entry.place = pending_.begin();
  lock.unlock();
  // Not cuLaunchHostFunc, which drops the function after a fault and so would leak the closure.
  const Result result = driver_.add_callback(stream, run, &entry, 0);
  if (result != kSuccess) retire(entry);
  sweep();
  driver_.check(result, "add_callback");
}

void Callbacks::run(void* /*stream*/, Result status, void* data) noexcept {
  Entry& entry = *static_cast<Entry*>(data);
  if (!entry.abandoned) entry.function(static_cast<ErrorCode>(status));
  entry.owner->retire(entry);
}

void Callbacks::retire(const Entry& entry) {
  const std::lock_guard lock(mutex_);
  finished_.splice(finished_.end(), pending_, entry.place);
}

void Callbacks::sweep() {
  // Declared first, so that the closures die after the lock is given up.
  std::list<Entry> done;
  const std::lock_guard lock(mutex_);
  done.swap(finished_);
}

void Callbacks::abandon() {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : pending_) entry.abandoned = true;
}

}  // namespace simcu::cuda
