// The backend for real GPUs. Its handles are the driver's own.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

#include "api/backend/backend.hpp"
#include "cuda_backend/callbacks.hpp"
#include "cuda_backend/contexts.hpp"
#include "cuda_backend/driver.hpp"
#include "cuda_backend/releases.hpp"

namespace simcu::cuda {

using detail::Completion;
using detail::Handle;
using detail::MemoryKind;
using detail::StreamId;

class Gpu final : public detail::Backend {
 public:
  Gpu();
  void begin_exit();

  [[nodiscard]] const char* name() const override { return "cuda"; }
  detail::Checker* checker() override { return nullptr; }

  [[nodiscard]] int device_count() const override { return contexts_.count(); }
  [[nodiscard]] const DeviceProperties& properties(int device) const override;
  int attribute(int device, int which) override;
  MemoryInfo memory_info(int device) override;
  Handle context_handle(int device) override;
  void synchronize_device(int device) override;
  void reset_device(int device) override;
  std::size_t limit(int device, detail::Limit which) override;
  void set_limit(int device, detail::Limit which, std::size_t bytes) override;
  bool can_access_peer(int device, int peer) override;
  void set_peer_access(int device, int peer, bool on) override;

  void* allocate(int device, std::size_t bytes, MemoryKind kind) override;
  void free(int device, void* memory, MemoryKind kind) override;
  void release(int device, void* memory, std::size_t bytes, MemoryKind kind) noexcept override;
  void* allocate_async(std::size_t bytes, StreamId stream) override;
  void free_async(void* memory, StreamId stream) override;
  void register_host(int device, void* memory, std::size_t bytes) override;
  void unregister_host(int device, void* memory) override;
  detail::PointerInfo pointer_info(int device, const void* pointer) override;

  detail::IpcKey export_memory(int device, void* memory) override;
  void* import_memory(int device, const detail::IpcKey& key) override;
  void close_import(int device, void* memory) noexcept override;

  void copy(const detail::Copy& copy, StreamId stream, Completion completion) override;
  void fill(const detail::Fill& fill, StreamId stream, Completion completion) override;

  Handle create_stream(int device, StreamKind kind, int priority) override;
  int greatest_priority(int device) override;
  void destroy_stream(StreamId stream) override;
  void synchronize_stream(StreamId stream) override;
  bool query_stream(StreamId stream) override;
  void wait_event(StreamId stream, Handle event) override;
  void add_callback(StreamId stream, std::function<void(ErrorCode)> callback) override;

  Handle create_event(int device, bool timing) override;
  void destroy_event(int device, Handle event) override;
  void record_event(Handle event, StreamId stream) override;
  void synchronize_event(int device, Handle event) override;
  bool query_event(int device, Handle event) override;
  float elapsed_milliseconds(int device, Handle start, Handle stop) override;

  Handle load_module(int device, const detail::ModuleImage& image) override;
  void unload_module(int device, Handle module) noexcept override;
  Handle find_kernel(int device, Handle module, const char* name) override;
  detail::Variable find_variable(int device, Handle module, const char* name) override;
  Handle adopt_kernel(int device, detail::KernelRef kernel) override;
  detail::KernelAttributes kernel_attributes(int device, Handle kernel) override;
  void set_max_dynamic_shared(int device, Handle kernel, int bytes) override;
  int resident_blocks(int device, Handle kernel, int threads, std::size_t shared_bytes) override;
  void launch(Handle kernel, const detail::LaunchShape& shape, StreamId stream, void** arguments) override;

  void begin_graph(StreamId stream, detail::CaptureMode mode) override;
  Handle end_graph(StreamId stream) override;
  detail::CaptureStatus capture_status(StreamId stream) override;
  std::size_t node_count(int device, Handle graph) override;
  void destroy_graph(int device, Handle graph) override;
  Handle instantiate(int device, Handle graph) override;
  void destroy_instance(int device, Handle instance) override;
  void launch_instance(Handle instance, StreamId stream) override;

 private:
  /// False at exit, when the driver may be gone, and in a forked child, which cannot use it.
  [[nodiscard]] bool should_clean_up() const;
  /// Takes the result of a wait or a query, and returns whether the work had finished.
  bool finished(Result result, const char* operation);
  /// Waits for `device`, whose context is current, and for the owner of device memory or all that can reach host
  /// memory.
  void wait_for_users(int device, const void* memory, const char* operation);

  /// Waits for every device in use, and frees what was released before. Returns whether there was any.
  bool collect();
  /// No work that uses `blocks` is pending.
  void free_blocks(const std::vector<Releases::Block>& blocks);
  /// `attempt` makes the driver call, in the device's context.
  void allocate_with(int device, std::size_t bytes, MemoryKind kind, const std::function<Result()>& attempt);

  // These need a current context.
  [[nodiscard]] bool is_capturing(StreamId stream) const;
  void add_host_node(StreamId stream, std::function<void(ErrorCode)> callback);
  detail::PointerInfo classify(const void* pointer) const;
  Result copy_rows(const detail::Copy& copy, MemoryKind target, MemoryKind source, Handle stream) const;

  const Driver driver_;
  Contexts contexts_{driver_};
  Callbacks callbacks_{driver_};
  Releases releases_;
  std::vector<DeviceProperties> properties_;
  const pid_t process_;
  std::atomic<bool> exiting_ = false;
  std::atomic<bool> has_captured_ = false;
  std::mutex host_nodes_mutex_;
  std::list<std::function<void(ErrorCode)>> host_nodes_;  ///< Any instance of a graph may run them, at any time.
};

}  // namespace simcu::cuda
