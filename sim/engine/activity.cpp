#include "sim/engine/activity.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "sim/engine/grid.hpp"

namespace simcu::sim {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 250ms;
constexpr int kTicksBeforeShowing = 8;
constexpr const char* kClearLine = "\r\033[K";

// Of launches that overlap, only the first is followed.
std::atomic<const Grid*> followed = nullptr;
std::atomic<bool> interrupted = false;
std::mutex progress_mutex;
int ticks = 0;

void name_launch_and_stop(int signal) {
  interrupted = true;
  if (const Grid* grid = followed) {
    const abi::Dim block = position_in(grid->launch.grid, grid->latest_block());
    char line[512];
    const int length =
        std::snprintf(line, sizeof line, "\nsimcu note: interrupted in kernel %.300s, block (%u, %u, %u) of %llu\n",
                      grid->launch.kernel.name.c_str(), block.x, block.y, block.z,
                      static_cast<unsigned long long>(grid->launch.block_count()));
    std::ignore = write(STDERR_FILENO, line, static_cast<std::size_t>(length));
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void show_progress() {
  for (;;) {
    std::this_thread::sleep_for(kTick);
    const std::lock_guard lock(progress_mutex);
    const Grid* grid = followed;
    if (!grid || ++ticks < kTicksBeforeShowing) continue;
    std::fprintf(stderr, "%ssimcu progress: kernel %.40s, block %llu of %llu, %d s", kClearLine,
                 grid->launch.kernel.name.c_str(), static_cast<unsigned long long>(grid->blocks_started()),
                 static_cast<unsigned long long>(grid->launch.block_count()), static_cast<int>(ticks * kTick / 1s));
  }
}

void set_up() {
  struct sigaction current = {};
  if (sigaction(SIGINT, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
    std::signal(SIGINT, name_launch_and_stop);
  if (isatty(STDERR_FILENO) && !debugger_attached()) start_thread("simcu progress", show_progress);
}

}  // namespace

Activity::Activity(const Grid& grid) : grid_(grid) {
  static std::once_flag once;
  std::call_once(once, set_up);
  const Grid* none = nullptr;
  followed.compare_exchange_strong(none, &grid);
}

Activity::~Activity() {
  if (followed != &grid_) return;
  const std::lock_guard lock(progress_mutex);
  followed = nullptr;
  // The handler may be reading the launch, and is about to end the process.
  while (interrupted) std::this_thread::sleep_for(kTick);
  if (std::exchange(ticks, 0) >= kTicksBeforeShowing) std::fputs(kClearLine, stderr);
}

}  // namespace simcu::sim
