// Each kind of memory, and the runtime's copies between them.
#include <cstdint>

#include "tests/conformance/support.hpp"

using namespace conformance;

namespace {

__global__ void increment(int* values) { ++values[threadIdx.x]; }

__global__ void increment_pitched(char* rows, std::size_t pitch) {
  ++reinterpret_cast<int*>(rows + blockIdx.x * pitch)[threadIdx.x];
}

std::vector<int> first(int count, const int* values) { return {values, values + count}; }

std::vector<int> download(int count, const int* on_device) {
  std::vector<int> values(count);
  REQUIRE_CUDA(cudaMemcpy(values.data(), on_device, count * sizeof(int), cudaMemcpyDeviceToHost));
  return values;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  REQUIRE_CUDA(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

constexpr int kCount = 16;
constexpr std::size_t kBytes = kCount * sizeof(int);

/// Two buffers of each kind.
struct Buffers {
  Buffers() {
    REQUIRE_CUDA(cudaMalloc(&device, 2 * kBytes));
    REQUIRE_CUDA(cudaMallocHost(&pinned, 2 * kBytes));
    REQUIRE_CUDA(cudaMallocManaged(&managed, 2 * kBytes));
    REQUIRE_CUDA(cudaStreamCreate(&stream));
  }
  ~Buffers() {
    BOOST_CHECK_EQUAL(cudaFree(device), cudaSuccess);
    BOOST_CHECK_EQUAL(cudaFreeHost(pinned), cudaSuccess);
    BOOST_CHECK_EQUAL(cudaFree(managed), cudaSuccess);
    BOOST_CHECK_EQUAL(cudaStreamDestroy(stream), cudaSuccess);
  }

  int pageable[2 * kCount] = {};
  int* device = nullptr;
  int* pinned = nullptr;
  int* managed = nullptr;
  cudaStream_t stream = nullptr;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(memory)

BOOST_FIXTURE_TEST_CASE(pointers_know_their_kind, Buffers) {
  BOOST_CHECK_EQUAL(type_of(pageable), cudaMemoryTypeUnregistered);
  BOOST_CHECK_EQUAL(type_of(device + 3), cudaMemoryTypeDevice);
  BOOST_CHECK_EQUAL(type_of(pinned + 3), cudaMemoryTypeHost);
  BOOST_CHECK_EQUAL(type_of(managed + 3), cudaMemoryTypeManaged);
  BOOST_CHECK_EQUAL(reinterpret_cast<std::uintptr_t>(device) % 256, 0U);
}

BOOST_FIXTURE_TEST_CASE(every_kind_copies_to_every_kind, Buffers) {
  int round = 0;
  for (const bool asynchronous : {false, true}) {
    auto copy = [&](int* target, const int* source) {
      REQUIRE_CUDA(asynchronous ? cudaMemcpyAsync(target, source, kBytes, cudaMemcpyDefault, stream)
                                : cudaMemcpy(target, source, kBytes, cudaMemcpyDefault));
      REQUIRE_CUDA(cudaDeviceSynchronize());
    };
    for (int* source : {+pageable, device, pinned, managed}) {
      for (int* target : {+pageable, device, pinned, managed}) {
        const std::vector<int> sent = counting(kCount, 100 * ++round);
        std::vector<int> received(kCount);
        copy(source, sent.data());
        copy(target + kCount, source);
        copy(received.data(), target + kCount);
        CHECK_SAME(received, sent);
      }
    }
  }
}

BOOST_FIXTURE_TEST_CASE(blocking_copies_need_no_other_wait, Buffers) {
  std::iota(pageable, pageable + kCount, 0);
  REQUIRE_CUDA(cudaMemcpy(pinned, pageable, kBytes, cudaMemcpyHostToHost));
  REQUIRE_CUDA(cudaMemcpy(device, pinned, kBytes, cudaMemcpyHostToDevice));
  pinned[0] = -1;
  increment<<<1, kCount>>>(device);
  REQUIRE_CUDA(cudaMemcpy(device + kCount, device, kBytes, cudaMemcpyDeviceToDevice));
  REQUIRE_CUDA(cudaMemcpy(pinned, device + kCount, kBytes, cudaMemcpyDeviceToHost));
  CHECK_SAME(first(kCount, pinned), counting(kCount, 1));
}

BOOST_FIXTURE_TEST_CASE(a_blocking_copy_is_done_with_its_pageable_source, Buffers) {
  pageable[0] = 5;
  REQUIRE_CUDA(cudaMemcpy(device, pageable, kBytes, cudaMemcpyHostToDevice));
  pageable[0] = 6;
  CHECK_SAME(download(1, device), {5});
}

BOOST_FIXTURE_TEST_CASE(memset_stores_the_low_byte, Buffers) {
  REQUIRE_CUDA(cudaMemset(device, 0x1201, kBytes));
  REQUIRE_CUDA(cudaMemsetAsync(device + 1, 0xff, 5, stream));
  CHECK_SAME(download(4, device), {0x01010101, -1, 0x010101ff, 0x01010101});
  REQUIRE_CUDA(cudaMemset(pinned, 2, kBytes));
  BOOST_CHECK_EQUAL(pinned[kCount - 1], 0x02020202);
}

BOOST_AUTO_TEST_CASE(pitched_rows_are_copied_and_set) {
  constexpr std::size_t kRow = 3 * sizeof(int);
  char* rows = nullptr;
  std::size_t pitch = 0;
  std::vector<int> host = counting(12);
  REQUIRE_CUDA(cudaMallocPitch(&rows, &pitch, kRow, 4));
  BOOST_REQUIRE_GE(pitch, kRow);
  REQUIRE_CUDA(cudaMemcpy2D(rows, pitch, host.data(), kRow, kRow, 4, cudaMemcpyHostToDevice));
  REQUIRE_CUDA(cudaMemset2D(rows + pitch, pitch, 0, 2 * sizeof(int), 2));
  increment_pitched<<<4, 3>>>(rows, pitch);
  REQUIRE_CUDA(cudaMemcpy2DAsync(host.data(), kRow, rows, pitch, kRow, 4, cudaMemcpyDeviceToHost));
  REQUIRE_CUDA(cudaStreamSynchronize(nullptr));
  CHECK_SAME(host, {1, 2, 3, 1, 1, 6, 1, 1, 9, 10, 11, 12});
  REQUIRE_CUDA(cudaFree(rows));
}

BOOST_FIXTURE_TEST_CASE(kernels_use_pinned_and_managed_memory_in_place, Buffers) {
  for (int* values : {pinned, managed}) {
    std::iota(values, values + kCount, 0);
    increment<<<1, kCount, 0, stream>>>(values);
    REQUIRE_CUDA(cudaStreamSynchronize(stream));
    CHECK_SAME(first(kCount, values), counting(kCount, 1));
  }
}

BOOST_AUTO_TEST_CASE(mapped_and_managed_arrays_are_host_accessible) {
  for (const simcu::Memory kind : {simcu::Memory::Mapped, simcu::Memory::Managed}) {
    const simcu::DeviceArray<int> a({kCount}, kind);
    BOOST_REQUIRE(a.is_host_accessible());
    std::iota(a.data(), a.data() + kCount, 0);
    simcu::launch(increment, {1, kCount}, a);
    CHECK_SAME(a.to_vector(), counting(kCount, 1));
    CHECK_SAME(first(kCount, a.data()), counting(kCount, 1));
  }
}

BOOST_AUTO_TEST_CASE(registered_memory_is_pinned_and_mapped) {
  std::vector<int> host = counting(kCount);
  int* mapped = nullptr;
  REQUIRE_CUDA(cudaHostRegister(host.data(), kBytes, cudaHostRegisterMapped));
  CHECK_CUDA_FAILS(cudaHostRegister(host.data(), kBytes, 0), cudaErrorHostMemoryAlreadyRegistered);
  BOOST_CHECK_EQUAL(type_of(host.data()), cudaMemoryTypeHost);
  REQUIRE_CUDA(cudaHostGetDevicePointer(&mapped, host.data(), 0));
  increment<<<1, kCount>>>(mapped);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  CHECK_SAME(host, counting(kCount, 1));
  REQUIRE_CUDA(cudaHostUnregister(host.data()));
  BOOST_CHECK_EQUAL(type_of(host.data()), cudaMemoryTypeUnregistered);
}

BOOST_FIXTURE_TEST_CASE(memory_is_allocated_and_freed_in_stream_order, Buffers) {
  int* scratch = nullptr;
  REQUIRE_CUDA(cudaMallocAsync(&scratch, kBytes, stream));
  REQUIRE_CUDA(cudaMemsetAsync(scratch, 0, kBytes, stream));
  increment<<<1, kCount, 0, stream>>>(scratch);
  REQUIRE_CUDA(cudaMemcpyAsync(pinned, scratch, kBytes, cudaMemcpyDeviceToHost, stream));
  REQUIRE_CUDA(cudaFreeAsync(scratch, stream));
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
  CHECK_SAME(first(kCount, pinned), std::vector<int>(kCount, 1));
}

BOOST_AUTO_TEST_SUITE_END()
