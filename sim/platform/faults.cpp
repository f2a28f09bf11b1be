#include <cerrno>
#include <csignal>
#include <mutex>
#include <utility>

#include "sim/platform/processor.hpp"
#include "sim/platform/system.hpp"

namespace simcu::sim {
namespace {

using Action = struct sigaction;

FaultHandler* fault_handler = nullptr;
Action previous_for_faults;
Action previous_for_traps;
thread_local std::uintptr_t stepping_over = 0;

void install(int signal, void (*handler)(int, siginfo_t*, void*), Action& previous) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Action action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  Action before = {};
  sigaction(signal, &action, &before);
  if (before.sa_sigaction != handler) previous = before;
}

void pass_on(const Action& other, int signal, siginfo_t* info, void* context) {
  // The other handler may pass the same signal back, to the one that was there before it.
  thread_local const siginfo_t* passed_on = nullptr;
  if (other.sa_handler == SIG_DFL || other.sa_handler == SIG_IGN || passed_on == info) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  passed_on = info;
  other.sa_flags& SA_SIGINFO ? other.sa_sigaction(signal, info, context) : other.sa_handler(signal);
  passed_on = nullptr;
}

void handle_trap(int signal, siginfo_t* info, void* context) {
  if (stepping_over == 0) return pass_on(previous_for_traps, signal, info, context);
  set_stepping(context, false);
  fault_handler->after_step(std::exchange(stepping_over, 0));
}

void handle_fault(int signal, siginfo_t* info, void* context) {
  using Next = FaultHandler::Next;
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  const int saved_errno = errno;
  const Next next = info->si_code > 0 ? fault_handler->on_fault(address, fault_is_write(context)) : Next::PassOn;
  // A debugger would take the trap for its own.
  if (next == Next::Step && !debugger_attached()) {
    install(SIGTRAP, handle_trap, previous_for_traps);
    stepping_over = address;
    set_stepping(context, true);
  }
  errno = saved_errno;
  if (next == Next::PassOn) pass_on(previous_for_faults, signal, info, context);
}

}  // namespace

void handle_memory_faults(FaultHandler& handler) {
  fault_handler = &handler;
  keep_fault_handler_first();
}

void keep_fault_handler_first() {
  if (fault_handler) install(SIGSEGV, handle_fault, previous_for_faults);
}

}  // namespace simcu::sim
