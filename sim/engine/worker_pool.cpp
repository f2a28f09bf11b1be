#include "sim/engine/worker_pool.hpp"

#include "sim/engine/grid.hpp"

namespace simcu::sim {

void WorkerPool::run(Grid& grid) {
  const auto useful = static_cast<int>(std::min(grid.launch.block_count() - 1, static_cast<u64>(helper_count_)));
  std::unique_lock lock(mutex_);
  if (useful == 0 || in_use_) {
    lock.unlock();
    return grid.work();
  }
  in_use_ = true;
  grid_ = &grid;
  for (; started_ < useful; ++started_) try_start_thread("simcu worker", [this] { help(); });
  lock.unlock();
  posted_.notify_all();

  grid.work();

  lock.lock();
  grid_ = nullptr;
  left_.wait(lock, [this] { return helping_ == 0; });
  in_use_ = false;
}

void WorkerPool::help() {
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [this] { return grid_ != nullptr; });
    Grid& grid = *grid_;
    ++helping_;
    lock.unlock();
    grid.work();
    lock.lock();
    grid_ = nullptr;
    if (--helping_ == 0) left_.notify_one();
  }
}

}  // namespace simcu::sim
