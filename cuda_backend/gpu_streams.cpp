// Streams, events and host functions.
#include "cuda_backend/gpu.hpp"

namespace simcu::cuda {

Handle Gpu::create_stream(int device, StreamKind kind, int priority) {
  const auto scope = contexts_.enter(device);
  Handle stream = nullptr;
  driver_.check(driver_.create_stream(&stream, kind == StreamKind::NonBlocking ? kStreamNonBlocking : 0, priority),
                "new stream");
  return stream;
}

int Gpu::greatest_priority(int device) {
  const auto scope = contexts_.enter(device);
  int least = 0;
  int greatest = 0;
  driver_.check(driver_.priority_range(&least, &greatest), "stream priorities");
  return greatest;
}

void Gpu::destroy_stream(StreamId stream) {
  if (reinterpret_cast<std::uintptr_t>(stream.handle) <= detail::kPerThreadStream) {
    throw ValueError(ErrorCode::InvalidHandle, "a default stream cannot be destroyed");
  }
  if (!should_clean_up()) return;
  const auto scope = contexts_.enter(stream.device);
  driver_.check(driver_.destroy_stream(stream.handle), "destruction of a stream");
}

void Gpu::synchronize_stream(StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  finished(driver_.synchronize_stream(stream.handle), "wait for a stream");
}

bool Gpu::query_stream(StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  return finished(driver_.query_stream(stream.handle), "query of a stream");
}

void Gpu::wait_event(StreamId stream, Handle event) {
  const auto scope = contexts_.enter(stream.device);
  driver_.check(driver_.wait_event(stream.handle, event, 0), "wait of a stream for an event");
}

void Gpu::add_callback(StreamId stream, std::function<void(ErrorCode)> callback) {
  const auto scope = contexts_.enter(stream.device);
  if (is_capturing(stream)) return add_host_node(stream, std::move(callback));
  callbacks_.add(stream.handle, std::move(callback));
}

Handle Gpu::create_event(int device, bool timing) {
  const auto scope = contexts_.enter(device);
  Handle event = nullptr;
  driver_.check(driver_.create_event(&event, timing ? 0 : kEventNoTiming), "new event");
  return event;
}

void Gpu::destroy_event(int device, Handle event) {
  if (!should_clean_up()) return;
  const auto scope = contexts_.enter(device);
  driver_.check(driver_.destroy_event(event), "destruction of an event");
}

void Gpu::record_event(Handle event, StreamId stream) {
  const auto scope = contexts_.enter(stream.device);
  driver_.check(driver_.record_event(event, stream.handle), "record");
}

void Gpu::synchronize_event(int device, Handle event) {
  const auto scope = contexts_.enter(device);
  finished(driver_.synchronize_event(event), "wait for an event");
}

bool Gpu::query_event(int device, Handle event) {
  const auto scope = contexts_.enter(device);
  return finished(driver_.query_event(event), "query of an event");
}

float Gpu::elapsed_milliseconds(int device, Handle start, Handle stop) {
  const auto scope = contexts_.enter(device);
  float milliseconds = 0;
  driver_.check(driver_.elapsed_time(&milliseconds, start, stop), "elapsed time");
  return milliseconds;
}

}  // namespace simcu::cuda
