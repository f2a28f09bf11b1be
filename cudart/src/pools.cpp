// Stream-ordered memory. A pool here only keeps accounts: the memory comes from the backend's own.
#include <algorithm>
#include <array>
#include <cstring>
#include <list>
#include <map>
#include <mutex>

#include "cudart/src/call.hpp"

using namespace simcu;
using namespace simcu::cudart;

struct CUmemPoolHandle_st {
  int device = 0;
  std::uint64_t most = UINT64_MAX;
  bool destroyed = false;
  std::array<std::uint64_t, cudaMemPoolAttrUsedMemHigh + 1> attributes{0, 1, 1, 1};
};

namespace {

using Pool = CUmemPoolHandle_st;

struct Pools {
  std::mutex mutex;
  std::list<Pool> all;
  std::map<int, Pool> defaults;
  std::map<int, Pool*> chosen;
  std::map<void*, std::pair<Pool*, size_t>> blocks;

  Pool& default_of(int device) {
    require_device(device);
    return defaults.try_emplace(device, Pool{device}).first->second;
  }
  Pool& current_of(int device) {
    Pool* pool = chosen[device];
    return pool && !pool->destroyed ? *pool : default_of(device);
  }
  Pool& valid(cudaMemPool_t pool) {
    const bool known =
        std::any_of(all.begin(), all.end(), [&](const Pool& each) { return &each == pool; }) ||
        std::any_of(defaults.begin(), defaults.end(), [&](const auto& each) { return &each.second == pool; });
    if (!known || pool->destroyed) throw ValueError(concat("pool ", pool, " was destroyed, or never created"));
    return *pool;
  }
};

Pools& pools() {
  static auto* const instance = new Pools;
  return *instance;
}

template <class Body>
cudaError_t pool_call(const char* name, Body&& body) {
  return call(name, [&] {
    const std::lock_guard lock(pools().mutex);
    body(pools());
  });
}

void count(Pool& pool, std::uint64_t used) {
  auto& values = pool.attributes;
  values[cudaMemPoolAttrUsedMemCurrent] = values[cudaMemPoolAttrReservedMemCurrent] = used;
  for (const auto peak : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh})
    values[peak] = std::max(values[peak], used);
}

void refuse_capture(cudaStream_t stream) {
  if (is_capturing(stream)) throw NotSupported("graphs that allocate or free memory are not supported");
}

/// With no pool, it uses the device's current one.
void allocate_from(cudaMemPool_t given, void** memory, size_t bytes, cudaStream_t stream) {
  result(memory) = nullptr;
  refuse_capture(stream);
  std::unique_lock lock(pools().mutex);
  Pool& pool = given ? pools().valid(given) : pools().current_of(current_device());
  if (bytes > pool.most - std::min(pool.most, pool.attributes[cudaMemPoolAttrUsedMemCurrent]))
    throw OutOfMemory(concat("out of memory: ", bytes, " more bytes are over the pool's limit of ", pool.most));
  if (pool.device != current_device()) throw NotSupported("a pool of another device is not supported");
  lock.unlock();
  if (bytes == 0) return;
  *memory = backend().allocate_async(bytes, id_of(stream));
  lock.lock();
  pools().blocks[*memory] = {&pool, bytes};
  count(pool, pool.attributes[cudaMemPoolAttrUsedMemCurrent] + bytes);
}

size_t size_of(cudaMemPoolAttr attribute) {
  if (attribute < cudaMemPoolReuseFollowEventDependencies || attribute > cudaMemPoolAttrUsedMemHigh)
    throw ValueError(concat(static_cast<int>(attribute), " is not a cudaMemPoolAttr"));
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

}  // namespace

void simcu::cudart::forget_pooled(void* memory) {
  const std::lock_guard lock(pools().mutex);
  if (const auto block = pools().blocks.extract(memory)) {
    const auto [pool, bytes] = block.mapped();
    count(*pool, pool->attributes[cudaMemPoolAttrUsedMemCurrent] - bytes);
  }
}

cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream) {
  return call(__func__, [&] { allocate_from(nullptr, memory, bytes, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** memory, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return call(__func__, [&] { allocate_from(&result(pool), memory, bytes, stream); });
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return call(__func__, [&] {
    if (!memory) return;
    refuse_capture(stream);
    forget_pooled(memory);
    backend().free_async(memory, id_of(stream));
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return pool_call(__func__, [&](Pools& known) { result(pool) = &known.default_of(device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return pool_call(__func__, [&](Pools& known) { result(pool) = &known.current_of(device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return pool_call(__func__, [&](Pools& known) {
    if (known.valid(pool).device != device)
      throw ValueError(concat("the pool is on device ", pool->device, ", not ", device));
    known.chosen[device] = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return pool_call(__func__, [&](Pools& known) {
    if (result(properties).allocType != cudaMemAllocationTypePinned)
      throw ValueError("the allocation type is not cudaMemAllocationTypePinned");
    if (properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes != cudaMemHandleTypeNone)
      throw NotSupported("only pools on a device, for one process, are supported");
    require_device(properties->location.id);
    result(pool) =
        &known.all.emplace_back(Pool{properties->location.id, properties->maxSize ? properties->maxSize : UINT64_MAX});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return pool_call(__func__, [&](Pools& known) {
    if (pool == &known.default_of(known.valid(pool).device)) throw ValueError("a default pool cannot be destroyed");
    pool->destroyed = true;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return pool_call(__func__, [&](Pools& known) {
    std::uint64_t number = 0;
    std::memcpy(&number, &result(static_cast<char*>(value)), size_of(attribute));
    const bool is_peak = attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
    if (attribute > cudaMemPoolAttrReleaseThreshold && !(is_peak && number == 0))
      throw ValueError(concat("attribute ", static_cast<int>(attribute), " cannot be set to ", number));
    known.valid(pool).attributes[attribute] = number;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return pool_call(__func__, [&](Pools& known) {
    const size_t size = size_of(attribute);
    std::memcpy(&result(static_cast<char*>(value)), &known.valid(pool).attributes[attribute], size);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return pool_call(__func__, [&](Pools& known) { known.valid(pool); });
}
