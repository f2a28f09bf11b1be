// The closures of stream callbacks. The driver's thread runs them, but must not destroy them: they may own
// streams and events, and that thread may make no driver call.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "cuda_backend/driver.hpp"

namespace simcu::cuda {

class Callbacks {
 public:
  explicit Callbacks(const Driver& driver) : driver_(driver) {}

  /// The stream's context is current.
  void add(void* stream, std::function<void(ErrorCode)> function);
  /// Destroys those that have run.
  void sweep();
  /// Those still pending will be skipped: at exit, they may have lost their data.
  void abandon();

 private:
  struct Entry {
    Callbacks* owner = nullptr;
    std::function<void(ErrorCode)> function;
    std::list<Entry>::iterator place;
    std::atomic<bool> abandoned = false;
  };

  static void run(void* stream, Result status, void* data) noexcept;
  void retire(const Entry& entry);

  const Driver& driver_;
  std::mutex mutex_;
  std::list<Entry> pending_;
  std::list<Entry> finished_;
};

}  // namespace simcu::cuda
