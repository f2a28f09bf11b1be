// What depends on Linux or on the processor.
#pragma once

#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace simcu::sim {

std::uintptr_t page_size();
bool debugger_attached();
/// Whether this processor has the instructions that simcu-nvcc uses in fast images.
bool can_run_fast_images();
/// The same for their AVX-512 copies.
bool has_wide_vectors();

/// Starts a detached thread that takes none of the process's asynchronous signals.
/// Returns nothing if a limit on threads or memory forbids it.
std::optional<pthread_t> try_start_thread(const char* name, std::function<void()> body);
/// The same for a thread that work cannot do without: a failure ends the process with a message.
void start_thread(const char* name, std::function<void()> body);
/// The core that this thread is on at the moment.
int current_core();
/// Lets the threads run on the cores that this one may use, except `core` if there are others.
void keep_off_core(const std::vector<pthread_t>& threads, int core);

class FaultHandler {
 public:
  enum class Next : char {
    Resume,
    Step,  ///< Run the one instruction, then call `after_step`. Where that cannot be done, the same as Resume.
  };

  virtual ~FaultHandler() = default;
  /// A fault anywhere else goes to the handler that was there before.
  [[nodiscard]] virtual bool covers(std::uintptr_t address) const = 0;
  /// These are called on the thread that touched protected memory.
  virtual Next on_fault(std::uintptr_t address, bool is_write) = 0;
  virtual void after_step(std::uintptr_t address) = 0;
};

void handle_memory_faults(FaultHandler& handler);
/// Puts the handler first again. Test frameworks and crash reporters install their own as a program runs.
void keep_fault_handler_first();

/// Zeroed memory that costs nothing until it is touched. Throws std::bad_alloc.
class LazyBytes {
 public:
  LazyBytes() = default;
  explicit LazyBytes(std::size_t size);
  LazyBytes(LazyBytes&& other) noexcept { swap(other); }
  LazyBytes& operator=(LazyBytes other) noexcept {
    swap(other);
    return *this;
  }
  ~LazyBytes();

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void clear();

 private:
  void swap(LazyBytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  char* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
constexpr T round_up(T value, T multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace simcu::sim
