#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>
#include <string_view>
#include <tuple>
#include <utility>

#include "sim/platform/processor.hpp"
#include "sim/platform/system.hpp"

namespace simcu::sim {
namespace {

using Action = struct sigaction;

// In si_errno, which a fault leaves at 0. Unlike a flag of ours, it goes with the signal if a handler jumps out.
constexpr int kPassedOn = 0x53494d;
// A fault in code that itself runs on the alternate stack can never leave it.
constexpr int kMostRetriesOnOwnStack = 100;

FaultHandler* fault_handler = nullptr;
pid_t fault_handlers_process = 0;
Action previous_for_faults;
Action previous_for_traps;
thread_local std::uintptr_t stepping_over = 0;

void install(int signal, void (*handler)(int, siginfo_t*, void*), Action& previous, int stack_flag = SA_ONSTACK) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Action action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | stack_flag;
  Action before = {};
  sigaction(signal, &action, &before);
  if (before.sa_sigaction != handler) previous = before;
}

void pass_on(Action& previous, int signal, siginfo_t* info, void* context) {
  const Action other = previous;
  // The other handler may pass the same signal back, to the one that was there before it.
  if (other.sa_handler == SIG_DFL || other.sa_handler == SIG_IGN || info->si_errno == kPassedOn) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  info->si_errno = kPassedOn;
  if (static_cast<unsigned>(other.sa_flags) & SA_RESETHAND) previous.sa_handler = SIG_DFL;
  // As the system would have called it. Returning from the signal restores the mask.
  sigset_t blocked = other.sa_mask;
  if (!(other.sa_flags & SA_NODEFER)) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  other.sa_flags& SA_SIGINFO ? other.sa_sigaction(signal, info, context) : other.sa_handler(signal);
}

void handle_trap(int signal, siginfo_t* info, void* context) {
  if (stepping_over == 0) return pass_on(previous_for_traps, signal, info, context);
  set_stepping(context, false);
  fault_handler->after_step(std::exchange(stepping_over, 0));
}

void handle_fault(int signal, siginfo_t* info, void* context);

/// Another handler needs the thread's alternate stack to report a stack overflow, but that stack is too small for a
/// finding. So a fault that is ours is let happen again, to arrive on the thread's own stack.
bool retry_on_own_stack() {
  thread_local int retries = 0;
  stack_t stack = {};
  const bool retry =
      sigaltstack(nullptr, &stack) == 0 && stack.ss_flags & SS_ONSTACK && retries < kMostRetriesOnOwnStack;
  if (retry || retries > 0) install(SIGSEGV, handle_fault, previous_for_faults, retry ? 0 : SA_ONSTACK);
  retries = retry ? retries + 1 : 0;
  return retry;
}

/// Returns whether the interrupted code may go on.
bool resolve_fault(std::uintptr_t address, void* context) {
  using Next = FaultHandler::Next;
  if (getpid() != fault_handlers_process) {
    constexpr std::string_view kWhy =
        "simcu error: a forked process touched memory that its parent's device holds, and cannot use that device\n";
    std::ignore = write(STDERR_FILENO, kWhy.data(), kWhy.size());
    return false;
  }
  if (retry_on_own_stack()) return true;
  const Next next = fault_handler->on_fault(address, fault_is_write(context));
  // A debugger would take the trap for its own.
  if (next == Next::Step && !debugger_attached() && set_stepping(context, true)) {
    install(SIGTRAP, handle_trap, previous_for_traps, 0);
    stepping_over = address;
  }
  return true;
}

void handle_fault(int signal, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  const int saved_errno = errno;
  const bool resolved = info->si_code > 0 && fault_handler->covers(address) && resolve_fault(address, context);
  errno = saved_errno;
  if (!resolved) pass_on(previous_for_faults, signal, info, context);
}

}  // namespace

void handle_memory_faults(FaultHandler& handler) {
  fault_handler = &handler;
  fault_handlers_process = getpid();
  keep_fault_handler_first();
}

void keep_fault_handler_first() {
  if (fault_handler) install(SIGSEGV, handle_fault, previous_for_faults);
}

}  // namespace simcu::sim
