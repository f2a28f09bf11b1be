#include "cudart/src/call.hpp"

using namespace simcu;
using namespace simcu::cudart;
using detail::MemoryKind;

namespace {

constexpr size_t kPitchAlignment = 512;

void allocate(void** memory, size_t bytes, MemoryKind kind) {
  result(memory) = nullptr;
  detail::Backend& owner = backend();
  if (bytes != 0) *memory = owner.allocate(current_device(), bytes, kind);
}

// Hints change no result, so they are only checked.
void check_hint(const void* memory, size_t bytes) {
  const detail::PointerInfo info = backend().pointer_info(current_device(), memory);
  if (info.kind != MemoryKind::Managed) throw ValueError(concat(memory, " is not in managed memory"));
  const auto offset = static_cast<size_t>(static_cast<const char*>(memory) - static_cast<char*>(info.start));
  if (bytes > info.size - offset)
    throw ValueError(concat(bytes, " bytes at offset ", offset, " run past an allocation of ", info.size));
}

void check_location(cudaMemLocation where) {
  if (where.type == cudaMemLocationTypeDevice) return require_device(where.id);
  if (where.type == cudaMemLocationTypeInvalid) throw ValueError("the location has no type");
}

void free_memory(void* memory, MemoryKind kind) {
  detail::Backend& owner = backend();
  if (!memory) return;
  owner.free(current_device(), memory, kind);
  forget_pooled(memory);
}

}  // namespace

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return call(__func__, [&] { allocate(memory, bytes, MemoryKind::Device); });
}

cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t width, size_t height) {
  return call(__func__, [&] {
    size_t padded = 0;
    size_t bytes = 0;
    if (__builtin_add_overflow(width, -width % kPitchAlignment, &padded) ||
        __builtin_mul_overflow(padded, height, &bytes)) {
      throw OutOfMemory(concat("the size of ", height, " rows of ", width, " bytes overflows"));
    }
    result(pitch) = padded;
    allocate(memory, bytes, MemoryKind::Device);
  });
}

cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned int flags) {
  return call(__func__, [&] {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) throw ValueError(concat("unknown flags ", flags));
    allocate(memory, bytes, MemoryKind::Managed);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  cudaPitchedPtr made{nullptr, 0, extent.width, extent.height};
  const cudaError_t status = cudaMallocPitch(memory ? &made.ptr : nullptr, &made.pitch, extent.width, rows);
  if (memory) *memory = made;
  return status;
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) { return cudaHostAlloc(memory, bytes, 0); }

cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate(memory, bytes, MemoryKind::Pinned);
  });
}

cudaError_t cudaFree(void* memory) {
  return call(__func__, [&] { free_memory(memory, MemoryKind::Device); });
}

cudaError_t cudaFreeHost(void* memory) {
  return call(__func__, [&] { free_memory(memory, MemoryKind::Pinned); });
}

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly);
    if (!memory || bytes == 0) throw ValueError("there is nothing to register");
    backend().register_host(current_device(), memory, bytes);
  });
}

cudaError_t cudaHostUnregister(void* memory) {
  return call(__func__, [&] { backend().unregister_host(current_device(), memory); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, 0);
    const detail::PointerInfo info = backend().pointer_info(current_device(), on_host);
    if (info.kind != MemoryKind::Pinned) throw ValueError(concat(on_host, " is not in pinned memory"));
    result(on_device) = info.device_pointer;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call(__func__, [&] {
    const detail::PointerInfo info = backend().pointer_info(current_device(), pointer);
    static_assert(static_cast<int>(MemoryKind::Managed) == cudaMemoryTypeManaged);
    result(attributes) = {static_cast<cudaMemoryType>(info.kind),
                          info.kind == MemoryKind::Pageable ? cudaInvalidDeviceId : info.device, info.device_pointer,
                          info.kind == MemoryKind::Device ? nullptr : const_cast<void*>(pointer)};
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return call(__func__, [&] {
    const MemoryInfo info = memory_info();
    if (free_bytes) *free_bytes = info.free;
    if (total_bytes) *total_bytes = info.total;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation where, unsigned int flags,
                                 cudaStream_t /*stream*/) {
  return call(__func__, [&] {
    require_flags(flags, 0);
    check_hint(memory, bytes);
    check_location(where);
  });
}

cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation where) {
  return call(__func__, [&] {
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
      throw ValueError(concat(static_cast<int>(advice), " is not a cudaMemoryAdvise"));
    check_hint(memory, bytes);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) check_location(where);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* memory, size_t bytes, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    check_hint(memory, bytes);
  });
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* memory) {
  return call(__func__, [&] {
    const detail::IpcKey key = backend().export_memory(current_device(), memory);
    std::copy(key.begin(), key.end(), result(handle).reserved);
  });
}

cudaError_t cudaIpcOpenMemHandle(void** memory, cudaIpcMemHandle_t handle, unsigned int flags) {
  return call(__func__, [&] {
    require_flags(flags, cudaIpcMemLazyEnablePeerAccess);
    detail::IpcKey key;
    std::copy_n(handle.reserved, key.size(), key.begin());
    result(memory) = backend().import_memory(current_device(), key);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* memory) {
  return call(__func__, [&] { backend().close_import(current_device(), memory); });
}
