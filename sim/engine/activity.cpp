#include "sim/engine/activity.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "sim/engine/grid.hpp"
#include "sim/reports/terminal.hpp"

namespace simcu::sim {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 250ms;
constexpr auto kRollCallPatience = 500ms;
constexpr int kTicksBeforeShowing = 8;

// Of launches that overlap, only the first is followed.
std::atomic<const Grid*> followed = nullptr;
std::atomic<bool> interrupted = false;
std::atomic<bool> named_a_block = false;
std::atomic<int> answers = 0;
pid_t process = 0;
std::mutex progress_mutex;
int ticks = 0;

void write_note(const Launch& launch, abi::Dim block, const char* remark) {
  char line[512];
  const int length =
      std::snprintf(line, sizeof line, "simcu note: interrupted in kernel %.300s, block (%u, %u, %u) of %llu%s\n",
                    launch.kernel.name.c_str(), block.x, block.y, block.z,
                    static_cast<unsigned long long>(launch.block_count()), remark);
  std::ignore = write(STDERR_FILENO, line, static_cast<std::size_t>(length));
}

void name_own_block() {
  if (!abi::simcu_thread) return;
  const Block& block = current_thread().owner();
  write_note(block.launch(), block.index, "");
  named_a_block = true;
}

void answer_roll_call(int /*signal*/) {
  name_own_block();
  ++answers;
  for (;;) pause();
}

// Only a worker knows its block, and the one that hangs is seldom the latest. A thread that has answered keeps
// the signal blocked, so each call reaches another. SIGTRAP is one of the few signals that workers accept.
void call_the_roll() {
  sigset_t trap;
  sigemptyset(&trap);
  sigaddset(&trap, SIGTRAP);
  pthread_sigmask(SIG_BLOCK, &trap, nullptr);
  std::signal(SIGTRAP, answer_roll_call);
  for (int called = 1;; ++called) {
    kill(getpid(), SIGTRAP);
    for (auto waited = 0ms; answers < called; ++waited) {
      if (waited == kRollCallPatience) return;
      std::this_thread::sleep_for(1ms);
    }
  }
}

void name_launch_and_stop(int signal) {
  if (interrupted.exchange(true)) return;
  if (const Grid* grid = followed; grid && getpid() == process) {
    std::ignore = write(STDERR_FILENO, "\n", 1);
    name_own_block();
    call_the_roll();
    if (!named_a_block)
      write_note(grid->launch, position_in(grid->launch.grid, grid->latest_block()), ", the latest to start");
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void show_progress() {
  for (;;) {
    std::this_thread::sleep_for(kTick);
    const std::lock_guard lock(progress_mutex);
    const Grid* grid = followed;
    if (!grid || interrupted || ++ticks < kTicksBeforeShowing) continue;
    progress_is_showing = true;
    std::fprintf(stderr, "%ssimcu progress: kernel %.40s, block %llu of %llu, %d s", kClearLine,
                 grid->launch.kernel.name.c_str(), static_cast<unsigned long long>(grid->blocks_started()),
                 static_cast<unsigned long long>(grid->launch.block_count()), static_cast<int>(ticks * kTick / 1s));
  }
}

void set_up() {
  process = getpid();
  struct sigaction current = {};
  if (sigaction(SIGINT, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
    std::signal(SIGINT, name_launch_and_stop);
  if (understands_escapes() && !debugger_attached()) try_start_thread("simcu progress", show_progress);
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
  ticks = 0;
  clear_progress();
}

}  // namespace simcu::sim
