#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>

#include "sim/platform/system.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace simcu::sim {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{64} << 10;

}  // namespace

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

std::optional<pthread_t> try_start_thread(const char* name, std::function<void()> body) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int synchronous : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigdelset(&blocked, synchronous);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  std::thread thread;
  try {
    thread = std::thread(std::move(body));
  } catch (const std::system_error& error) {
    errno = error.code().value();
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!thread.joinable()) return std::nullopt;
  const pthread_t handle = thread.native_handle();
  pthread_setname_np(handle, name);
  thread.detach();
  return handle;
}

void start_thread(const char* name, std::function<void()> body) {
  if (try_start_thread(name, std::move(body))) return;
  std::fprintf(stderr, "simcu error: cannot start the thread '%s': %s; raise the limit on processes or on memory\n",
               name, std::strerror(errno));
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

int current_core() { return sched_getcpu(); }

void keep_off_core(const std::vector<pthread_t>& threads, int core) {
  cpu_set_t cores;
  if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
  CPU_CLR(static_cast<std::size_t>(core), &cores);
  for (const pthread_t thread : threads) pthread_setaffinity_np(thread, sizeof cores, &cores);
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
#ifdef __SANITIZE_ADDRESS__
    // It may have held fibers' frames, whose marks would outlast the mapping.
    __asan_unpoison_memory_region(data_, size_);
#endif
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
