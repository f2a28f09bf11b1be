#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "sim/platform/system.hpp"

namespace simcu::sim {

class Grid;

/// Threads that help with one launch at a time.
class WorkerPool {
 public:
  /// `workers` counts the thread that calls `run`.
  explicit WorkerPool(int workers) : helper_count_(workers - 1) {}

  /// Runs the launch to its end. If the helpers are with another one, this thread runs it alone.
  void run(Grid& grid);

 private:
  void post(Grid& grid, int useful);
  void help(std::uint64_t number);

  const int helper_count_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  int started_ = 0;
  std::vector<pthread_t> helpers_;
  int core_avoided_ = -1;
  std::atomic<int> helping_ = 0;
  bool in_use_ = false;
  Grid* grid_ = nullptr;  ///< Null once it has no blocks to hand out.
};

}  // namespace simcu::sim
