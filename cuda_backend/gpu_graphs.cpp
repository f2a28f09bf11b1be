// Stream capture and graphs.
#include "cuda_backend/gpu.hpp"

namespace simcu::cuda {

using detail::CaptureStatus;

void Gpu::begin_graph(StreamId stream, detail::CaptureMode mode) {
  const auto scope = contexts_.enter(stream.device);
  driver_.check(driver_.begin_capture(stream.handle, static_cast<int>(mode)), "start of a capture");
  has_captured_ = true;
}

Handle Gpu::end_graph(StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  Handle graph = nullptr;
  driver_.check(driver_.end_capture(stream.handle, &graph), "end of a capture");
  return graph;
}

CaptureStatus Gpu::capture_status(StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  int status = 0;
  driver_.check(driver_.capture_status(stream.handle, &status), "capture query");
  return static_cast<CaptureStatus>(status);
}

bool Gpu::is_capturing(StreamId stream) const {
  int status = 0;
  return has_captured_ && driver_.capture_status(stream.handle, &status) == kSuccess && status != 0;
}

void Gpu::add_host_node(StreamId stream, std::function<void(ErrorCode)> callback) {
  using Callback = decltype(callback);
  std::unique_lock lock(host_nodes_mutex_);
  Callback& kept = host_nodes_.emplace_back(std::move(callback));
  lock.unlock();
  const HostFunction run = [](void* data) { (*static_cast<Callback*>(data))(ErrorCode::Success); };
  driver_.check(driver_.launch_host_function(stream.handle, run, &kept), "capture of a host function");
}

std::size_t Gpu::node_count(int device, Handle graph) {
  const auto scope = contexts_.enter(device);
  std::size_t count = 0;
  driver_.check(driver_.graph_nodes(graph, nullptr, &count), "graph query");
  return count;
}

void Gpu::destroy_graph(int device, Handle graph) {
  if (!should_clean_up()) return;
  const auto scope = contexts_.enter(device);
  driver_.check(driver_.destroy_graph(graph), "destruction of a graph");
}

Handle Gpu::instantiate(int device, Handle graph) {
  const auto scope = contexts_.enter(device);
  Handle instance = nullptr;
  driver_.check(driver_.instantiate(&instance, graph, 0), "instantiation of a graph");
  return instance;
}

void Gpu::destroy_instance(int device, Handle instance) {
  if (!should_clean_up()) return;
  const auto scope = contexts_.enter(device);
  driver_.check(driver_.destroy_instance(instance), "destruction of a graph's instance");
}

void Gpu::launch_instance(Handle instance, StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  driver_.check(driver_.launch_instance(instance, stream.handle), "launch of a graph");
}

}  // namespace simcu::cuda
