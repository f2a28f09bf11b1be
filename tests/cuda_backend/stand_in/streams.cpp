// Streams, events and callbacks. The simulator never reuses a handle, and refuses one that was destroyed.
#include "tests/cuda_backend/stand_in/call.hpp"

using namespace stand_in;

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return call(__func__, [&] {
    expect_flags(flags, CU_STREAM_NON_BLOCKING);
    const auto kind = flags ? simcu::StreamKind::NonBlocking : simcu::StreamKind::Blocking;
    out(stream) = static_cast<CUstream>(simulator().create_stream(current_device(), kind, priority));
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return call(__func__, [&] { simulator().destroy_stream(id_of(stream)); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, [&] { simulator().synchronize_stream(id_of(stream)); });
}

CUresult cuStreamQuery(CUstream stream) {
  return call(__func__, [&] { require(simulator().query_stream(id_of(stream)), CUDA_ERROR_NOT_READY); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  return call(__func__, [&] {
    expect_flags(flags, 0);
    simulator().wait_event(id_of(stream), event);
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned int flags) {
  return call(__func__, [&] {
    expect_flags(flags, 0);
    require(callback != nullptr);
    expect(simulator().capture_status(id_of(stream)) == simcu::detail::CaptureStatus::None,
           CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "a callback cannot be captured");
    simulator().add_callback(id_of(stream), [=](simcu::ErrorCode status) {
      as_callback([&] { callback(stream, static_cast<CUresult>(status), data); });
    });
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return call(__func__, [&] {
    require(function != nullptr);
    simulator().add_callback(id_of(stream), [=](simcu::ErrorCode status) {
      if (status == simcu::ErrorCode::Success) as_callback([&] { function(data); });
    });
  });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return call(__func__, [&] {
    out(least) = 0;
    out(greatest) = simulator().greatest_priority(current_device());
  });
}

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  return call(__func__, [&] {
    expect_flags(flags, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    out(event) = static_cast<CUevent>(simulator().create_event(current_device(), !(flags & CU_EVENT_DISABLE_TIMING)));
  });
}

CUresult cuEventDestroy(CUevent event) {
  return call(__func__, [&] { simulator().destroy_event(current_device(), event); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(__func__, [&] { simulator().record_event(event, id_of(stream)); });
}

CUresult cuEventSynchronize(CUevent event) {
  return call(__func__, [&] { simulator().synchronize_event(current_device(), event); });
}

CUresult cuEventQuery(CUevent event) {
  return call(__func__, [&] { require(simulator().query_event(current_device(), event), CUDA_ERROR_NOT_READY); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
  return call(__func__, [&] { out(milliseconds) = simulator().elapsed_milliseconds(current_device(), start, stop); });
}

// Where cuda.h has renamed that call, a driver exports the old name too.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
  return cuEventElapsedTime_v2(milliseconds, start, stop);
}
#endif
