#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <thread>

#include "sim/platform/processor.hpp"
#include "sim/platform/system.hpp"

namespace simcu::sim {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{64} << 10;

bool (*fault_handler)(std::uintptr_t, bool) = nullptr;
struct sigaction previous_fault_action;

void handle_fault(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  const bool handled =
      info->si_code > 0 && fault_handler(reinterpret_cast<std::uintptr_t>(info->si_addr), fault_is_write(context));
  errno = saved_errno;
  if (handled) return;
  // The other handler may pass the same fault back, to the one that was there before it.
  thread_local const siginfo_t* passed_on = nullptr;
  const struct sigaction other = previous_fault_action;
  if (other.sa_handler != SIG_DFL && other.sa_handler != SIG_IGN && passed_on != info) {
    passed_on = info;
    other.sa_flags& SA_SIGINFO ? other.sa_sigaction(signal, info, context) : other.sa_handler(signal);
    passed_on = nullptr;
    return;
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t allowed;
  unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<unsigned>(CPU_COUNT(&allowed))
                                                                       : std::thread::hardware_concurrency();
  unsigned quota = 0;
  unsigned period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period != 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  return std::max(cores, 1U);
}

std::uintptr_t page_size() {
  static const auto size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return size;
}

bool debugger_attached() {
  std::ifstream status("/proc/self/status");
  for (std::string field; status >> field;) {
    if (int tracer = 0; field == "TracerPid:" && status >> tracer) return tracer != 0;
  }
  return false;
}

void start_thread(const char* name, std::function<void()> body) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int synchronous : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigdelset(&blocked, synchronous);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  std::thread thread(std::move(body));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_setname_np(thread.native_handle(), name);
  thread.detach();
}

void on_memory_fault(bool (*handler)(std::uintptr_t, bool)) {
  fault_handler = handler;
  keep_fault_handler_first();
}

void keep_fault_handler_first() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!fault_handler) return;
  struct sigaction action = {};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  struct sigaction before = {};
  sigaction(SIGSEGV, &action, &before);
  if (before.sa_sigaction != handle_fault) previous_fault_action = before;
}

LazyBytes::LazyBytes(std::size_t size) : size_(size) {
  void* memory = size < kSmallestMapping
                     ? std::calloc(std::max<std::size_t>(size, 1), 1)
                     : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!memory || memory == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<char*>(memory);
}

LazyBytes::~LazyBytes() {
  if (size_ < kSmallestMapping) {
    std::free(data_);
  } else {
    munmap(data_, size_);
  }
}

void LazyBytes::clear() {
  if (size_ >= kSmallestMapping) {
    madvise(data_, size_, MADV_DONTNEED);
  } else if (data_) {
    std::memset(data_, 0, size_);
  }
}

}  // namespace simcu::sim
