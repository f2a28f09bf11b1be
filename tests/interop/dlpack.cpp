#include <simcu/dlpack.hpp>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::Array;
using simcu::BufferError;
using simcu::DeviceArray;
using simcu::DType;
using simcu::Memory;
using simcu::Shape;
using simcu::Slice;
using simcu::Stream;
using simcu::StreamKind;

namespace {

#ifdef DLPACK_MAJOR_VERSION
using Versioned = DLManagedTensorVersioned;
#else
struct Versioned {
  struct {
    std::uint32_t major, minor;
  } version;
  void* manager_ctx;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif

/// Another library's tensor over six integers, which counts how often it is deleted.
struct Producer {
  Producer() {
    managed.dl_tensor = {memory.data(), simcu::dlpack_device(memory), 2, {kDLInt, 32, 1}, shape, nullptr, 0};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensor* self) { ++static_cast<Producer*>(self->manager_ctx)->deletions; };
  }

  DeviceArray<int> memory = simcu::to_device(counting(6));
  std::int64_t shape[2] = {2, 3};
  DLManagedTensor managed{};
  int deletions = 0;
};

template <class Spoil>
Verdict refused(Spoil spoil, const std::string& words) {
  Producer producer;
  spoil(producer.managed.dl_tensor);
  const Verdict verdict = throws<BufferError>([&] { simcu::from_dlpack(&producer.managed); }, {"from_dlpack", words});
  return producer.deletions == 0 ? verdict : failure("a refused tensor was deleted");
}

#define CHECK_REFUSED(change, words) BOOST_CHECK(refused([&](DLTensor& tensor) { change; }, words))

}  // namespace

BOOST_AUTO_TEST_SUITE(dlpack)

BOOST_AUTO_TEST_CASE(an_export_describes_the_view_and_an_import_shares_it) {
  const auto view = simcu::to_device(counting(6)).reshape({2, 3})(Slice({}, {}, -1), Slice({}, {}, 2));
  auto managed = simcu::to_dlpack(view);
  const DLTensor& tensor = managed->dl_tensor;
  BOOST_CHECK_EQUAL(static_cast<char*>(tensor.data) + tensor.byte_offset, static_cast<void*>(view.data()));
  BOOST_REQUIRE_EQUAL(tensor.ndim, 2);
  CHECK_SAME(std::vector(tensor.shape, tensor.shape + 2), {2, 2});
  CHECK_SAME(std::vector(tensor.strides, tensor.strides + 2), {-3, 2});

  const DeviceArray<int> back(simcu::from_dlpack(std::move(managed)));
  BOOST_CHECK_EQUAL(back.data(), view.data());
  CHECK_SAME(back.to_vector(), {3, 5, 0, 2});
}

BOOST_AUTO_TEST_CASE(every_numeric_dtype_has_its_code) {
  const std::pair<const char*, int> codes[] = {{"bool", 6},      {"int8", 0},      {"int16", 0},   {"int32", 0},
                                               {"int64", 0},     {"uint8", 1},     {"uint16", 1},  {"uint32", 1},
                                               {"uint64", 1},    {"float16", 2},   {"float32", 2}, {"float64", 2},
                                               {"complex64", 5}, {"complex128", 5}};
  for (const auto& [name, code] : codes) {
    const DType dtype = DType::parse(name);
    auto managed = simcu::to_dlpack(Array(dtype, 2));
    const DLDataType type = managed->dl_tensor.dtype;
    CHECK_SAME(std::vector<std::size_t>({type.code, type.bits, type.lanes}),
               {static_cast<std::size_t>(code), 8 * dtype.itemsize(), 1});
    BOOST_CHECK_EQUAL(simcu::from_dlpack(std::move(managed)).dtype(), dtype);
  }
}

BOOST_AUTO_TEST_CASE(each_memory_has_its_device_type) {
  const std::pair<Memory, int> types[] = {
      {Memory::Device, simcu::backend_name() == "cuda" ? 2 : 12}, {Memory::Mapped, 3}, {Memory::Managed, 13}};
  for (const auto& [memory, type] : types) {
    const DeviceArray<int> array({2}, memory);
    BOOST_CHECK_EQUAL(simcu::dlpack_device(array).device_type, type);
    BOOST_CHECK_EQUAL(simcu::to_dlpack(array)->dl_tensor.device.device_type, type);
    BOOST_CHECK(simcu::from_dlpack(simcu::to_dlpack(array)).memory() == memory);
  }
}

BOOST_AUTO_TEST_CASE(no_elements_and_no_axes_survive) {
  BOOST_CHECK_EQUAL(simcu::from_dlpack(simcu::to_dlpack(DeviceArray<int>({0, 3}))).shape(), (Shape{0, 3}));
  BOOST_CHECK_EQUAL(simcu::from_dlpack(simcu::to_dlpack(simcu::to_device(counting(3))[2])).item().as<int>(), 2);
}

BOOST_AUTO_TEST_CASE(an_export_keeps_the_memory_until_it_is_deleted) {
  std::weak_ptr<void> memory;
  simcu::DLPackPtr<> managed;
  {
    const DeviceArray<int> array({4});
    memory = array.owner();
    managed = simcu::to_dlpack(array);
  }
  BOOST_CHECK(!memory.expired());
  managed.reset();
  BOOST_CHECK(memory.expired());
}

BOOST_FIXTURE_TEST_CASE(an_import_is_deleted_once_with_its_last_view, Producer) {
  {
    const DeviceArray<int> row(simcu::from_dlpack(&managed)[1]);
    BOOST_CHECK_EQUAL(deletions, 0);
    CHECK_SAME(row.to_vector(), {3, 4, 5});
  }
  BOOST_CHECK_EQUAL(deletions, 1);
}

BOOST_FIXTURE_TEST_CASE(an_import_may_have_an_offset_and_no_deleter, Producer) {
  shape[1] = 2;
  managed.dl_tensor.byte_offset = 2 * sizeof(int);
  managed.dl_tensor.device.device_type = kDLCUDA;
  managed.deleter = nullptr;
  CHECK_SAME(DeviceArray<int>(simcu::from_dlpack(&managed)).to_vector(), {2, 3, 4, 5});
}

BOOST_AUTO_TEST_CASE(the_consumers_stream_waits_for_the_producers) {
  for (const Stream& consumer : {Stream(StreamKind::NonBlocking), Stream::default_stream()}) {
    const auto array = simcu::to_device(counting(3), Stream(StreamKind::NonBlocking)).copy();
    const DeviceArray<int> taken(simcu::from_dlpack(simcu::to_dlpack(array, consumer), consumer));
    BOOST_CHECK(taken.stream() == consumer);
    CHECK_SAME(taken.to_vector(), {0, 1, 2});
  }
}

BOOST_AUTO_TEST_CASE(with_no_stream_the_default_one_or_the_host_waits) {
  const Stream producer(StreamKind::NonBlocking);
  const auto source = simcu::to_device(counting(3), producer);
  CHECK_SAME(DeviceArray<int>(simcu::from_dlpack(simcu::to_dlpack(source.copy()))).to_vector(), {0, 1, 2});
  const DeviceArray<int> mapped({3}, Memory::Mapped, producer);
  mapped.copy_to_device(source, producer);
  BOOST_CHECK_EQUAL(static_cast<const int*>(simcu::to_dlpack(mapped)->dl_tensor.data)[2], 2);
}

BOOST_AUTO_TEST_CASE(streams_may_be_numbers) {
  const auto array = simcu::to_device(counting(3), Stream());
  for (const std::intptr_t number : {-1, 1, 2}) BOOST_CHECK_EQUAL(simcu::to_dlpack(array, number)->dl_tensor.ndim, 1);
  CHECK_THROWS(simcu::ValueError, simcu::to_dlpack(array, 0), "to_dlpack", "0 is no stream");
  CHECK_THROWS(simcu::ValueError, simcu::to_dlpack(array, -2), "to_dlpack", "-2 is no stream");
}

BOOST_AUTO_TEST_CASE(only_a_versioned_tensor_is_read_only) {
  const DeviceArray<int> array({2});
  CHECK_THROWS(BufferError, simcu::to_dlpack(array.as_read_only()), "to_dlpack", "read-only");
  BOOST_CHECK(!simcu::from_dlpack(simcu::to_dlpack<Versioned>(array)).is_read_only());
  const auto managed = simcu::to_dlpack<Versioned>(array.as_read_only());
  BOOST_CHECK_EQUAL(managed->flags, 1);
  BOOST_CHECK(simcu::from_dlpack(simcu::to_dlpack<Versioned>(array.as_read_only())).is_read_only());
  managed->version.major = 2;
  CHECK_THROWS(BufferError, simcu::from_dlpack(managed.get()), "version 2");
}

BOOST_AUTO_TEST_CASE(what_dlpack_cannot_describe_is_not_exported) {
  for (const char* name : {"datetime64[ns]", "S4", "U1"}) {
    CHECK_THROWS(BufferError, simcu::to_dlpack(Array(DType::parse(name), 2)), "to_dlpack", name);
  }
  const Array uneven = Array::allocate({DType::of<int>(), 2, Shape(6)});
  CHECK_THROWS(BufferError, simcu::to_dlpack(uneven), "strides (6)");
}

BOOST_AUTO_TEST_CASE(a_refused_tensor_stays_with_its_producer) {
  std::vector<int> host(6);
  std::int64_t huge[] = {INT64_MAX, 1};
  std::int64_t negative[] = {-1, 1};
  CHECK_REFUSED((tensor.data = host.data(), tensor.device.device_type = kDLCPU), "ordinary host memory");
  CHECK_REFUSED(tensor.data = host.data(), "can reach");
  CHECK_REFUSED(tensor.data = nullptr, "can reach");
  CHECK_REFUSED(tensor.device.device_type = kDLROCM, "device type 10");
  CHECK_REFUSED(tensor.device.device_id = 99, "device 99");
  CHECK_REFUSED(tensor.dtype.code = kDLBfloat, "type code 4");
  CHECK_REFUSED(tensor.dtype.bits = 24, "24 bits");
  CHECK_REFUSED(tensor.dtype.lanes = 4, "4 lane");
  CHECK_REFUSED(tensor.ndim = -1, "-1 axes");
  CHECK_REFUSED(tensor.ndim = 33, "33 axes");
  CHECK_REFUSED(tensor.shape = nullptr, "null");
  CHECK_REFUSED(tensor.shape = negative, "negative");
  CHECK_REFUSED(tensor.strides = huge, "too large");
  CHECK_THROWS(BufferError, simcu::from_dlpack(static_cast<DLManagedTensor*>(nullptr)), "null");
}

BOOST_AUTO_TEST_SUITE_END()
