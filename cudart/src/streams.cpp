#include "cudart/src/call.hpp"

using namespace simcu;
using namespace simcu::cudart;

namespace {

// Unfinished work is an answer, not a failure, so it stays out of the last error.
template <class Query>
cudaError_t query_call(const char* name, Query&& query) {
  bool done = false;
  const cudaError_t status = call(name, [&] { done = query(); });
  return status == cudaSuccess && !done ? cudaErrorNotReady : status;
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaStreamNonBlocking);
    cudaStream_t& created = result(stream);
    created = static_cast<cudaStream_t>(
        backend().create_stream(current_device(), flags ? StreamKind::NonBlocking : StreamKind::Blocking));
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&] { backend().destroy_stream(id_of(stream)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call(__func__, [&] { backend().synchronize_stream(id_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query_call(__func__, [&] { return backend().query_stream(id_of(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, 0);
    backend().wait_event(id_of(stream), event);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, 0);
    if (!callback) throw ValueError("the callback is null");
    backend().add_callback(id_of(stream),
                           [=](ErrorCode status) { callback(stream, static_cast<cudaError_t>(status), data); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(__func__, [&] {
    if (!function) throw ValueError("the function is null");
    backend().add_callback(id_of(stream), [=](ErrorCode status) {
      if (status == ErrorCode::Success) function(data);
    });
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming);
    cudaEvent_t& created = result(event);
    created = static_cast<cudaEvent_t>(backend().create_event(current_device(), !(flags & cudaEventDisableTiming)));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&] { backend().destroy_event(current_device(), event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(__func__, [&] { backend().record_event(event, id_of(stream)); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call(__func__, [&] { backend().synchronize_event(current_device(), event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query_call(__func__, [&] { return backend().query_event(current_device(), event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  const ErrorCode before = detail::last_error();
  const cudaError_t status =
      call(__func__, [&] { result(milliseconds) = backend().elapsed_milliseconds(current_device(), start, stop); });
  if (status == cudaErrorNotReady) detail::last_error() = before;
  return status;
}
