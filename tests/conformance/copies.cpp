// Making arrays, copying them, and when the host may read them.
#include <cstdint>
#include <sstream>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::Array;
using simcu::DeviceArray;
using simcu::DType;
using simcu::host_array;
using simcu::HostArray;
using simcu::Layout;
using simcu::Memory;
using simcu::Order;
using simcu::Shape;
using simcu::Slice;

BOOST_AUTO_TEST_SUITE(copies)

BOOST_AUTO_TEST_CASE(an_array_takes_an_order_or_strides) {
  BOOST_CHECK_EQUAL(DeviceArray<float>({3, 4}, Order::F).strides(), (Shape{4, 12}));
  const Array padded = Array::allocate({DType::of<float>(), {3, 4}, {32, 4}});
  BOOST_CHECK_EQUAL(padded.nbytes(), 48U);
  BOOST_CHECK_EQUAL(padded.alloc_size(), 80U);
  BOOST_CHECK(!padded.is_contiguous());
  BOOST_CHECK(padded.slice(0, 1, 2).is_c_contiguous() && padded.slice(0, 1, 2).is_f_contiguous());
  std::ostringstream text;
  text << padded;
  BOOST_CHECK_EQUAL(text.str(), "Array(shape=(3, 4), dtype=float32)");
}

BOOST_AUTO_TEST_CASE(a_bad_layout_is_refused) {
  static_assert(!std::is_constructible_v<Shape, double>);
  CHECK_THROWS(simcu::ValueError, DeviceArray<int>({2, -1}), "negative", "(2, -1)");
  CHECK_THROWS(simcu::ValueError, Layout(DType::of<int>(), {2, 2}, Shape(4)), "(4)", "(2, 2)");
  CHECK_THROWS(simcu::ValueError, Layout(DType::of<int>(), std::vector<int>(33, 1)), "33 axes");
  CHECK_THROWS(simcu::ValueError, Layout(DType::of<int>(), {1LL << 40, 1LL << 40}), "overflows");
  CHECK_THROWS(simcu::OutOfMemory, DeviceArray<int>({1LL << 45}), "35184372088832");
}

BOOST_AUTO_TEST_CASE(like_keeps_the_order_of_axes_and_closes_gaps) {
  const DeviceArray<int> odd = DeviceArray<int>({2, 6, 4})(Slice(), Slice({}, {}, -2)).transpose({1, 2, 0});
  BOOST_CHECK_EQUAL(simcu::empty_like(odd).strides(), (Shape{16, 4, 48}));
  BOOST_CHECK(simcu::empty_like(odd, Memory::Mapped).is_host_accessible());
  CHECK_SAME(simcu::zeros_like(odd).to_vector(), std::vector<int>(24));
  CHECK_SAME(simcu::full_like(odd, 258).to_vector(), std::vector<int>(24, 258));
  const HostArray pinned = simcu::pinned_array(Layout::like(odd));
  BOOST_CHECK_EQUAL(simcu::empty_like(pinned).strides(), (Shape{16, 4, 48}));
  cudaPointerAttributes attributes{};
  REQUIRE_CUDA(cudaPointerGetAttributes(&attributes, pinned.data()));
  BOOST_CHECK_EQUAL(attributes.type, cudaMemoryTypeHost);
}

BOOST_AUTO_TEST_CASE(full_is_bound_to_its_stream) {
  const simcu::Stream stream(simcu::StreamKind::NonBlocking);
  const DeviceArray<double> a = simcu::full({2}, 0.1, stream);
  BOOST_CHECK(a.stream() == stream && a.copy().stream() == stream);
  CHECK_SAME(a.to_vector(), {0.1, 0.1});
}

BOOST_AUTO_TEST_CASE(to_device_keeps_the_layout) {
  const std::vector<int> host = counting(6);
  const DeviceArray<int> a(simcu::to_device(host_array(host, {2, 3}, Order::F)));
  BOOST_CHECK_EQUAL(a.strides(), (Shape{4, 8}));
  BOOST_CHECK(!a.is_read_only());
  CHECK_SAME(a.to_vector(), {0, 2, 4, 1, 3, 5});
  BOOST_CHECK_EQUAL(simcu::to_device(host_array(&host[4], {}, {})).item().as<int>(), 4);
  CHECK_THROWS(simcu::ValueError, simcu::to_device(host_array(host.data(), {3}, {8})), "non-contiguous buffer");
}

BOOST_AUTO_TEST_CASE(only_the_core_of_a_broadcast_source_is_uploaded) {
  const std::vector<int> host = counting(3);
  const DeviceArray<int> a(simcu::to_device(host_array(host.data(), {1000, 3}, {0, 4})));
  BOOST_CHECK_EQUAL(a.strides(), (Shape{0, 4}));
  BOOST_CHECK_EQUAL(a.alloc_size(), 12U);
  BOOST_CHECK(a.is_read_only());
  CHECK_SAME(a[999].to_vector(), host);
}

BOOST_AUTO_TEST_CASE(the_forgiving_upload_takes_any_layout_and_converts) {
  const std::vector<int> host = counting(6);
  const Array a = simcu::as_device_array(host_array(&host[5], {3}, {-8}), DType::of<double>(), Memory::Managed);
  BOOST_CHECK(a.memory() == Memory::Managed && a.is_c_contiguous());
  CHECK_SAME(a.to_host().to_vector<double>(), {5, 3, 1});
}

BOOST_AUTO_TEST_CASE(a_host_source_is_rearranged_and_axes_of_length_one_are_ignored) {
  const std::vector<int> host = counting(6);
  const DeviceArray<int> a({2, 1, 3});
  a.copy_to_device(host_array(host, {2, 3}, Order::F));
  CHECK_SAME(a.to_vector(), {0, 2, 4, 1, 3, 5});
}

BOOST_AUTO_TEST_CASE(a_download_keeps_column_major_order) {
  const DeviceArray<int> a = simcu::to_device(counting(6)).reshape({2, 3});
  BOOST_CHECK_EQUAL(a.transpose().copy_to_host().strides(), (Shape{4, 12}));
  BOOST_CHECK_EQUAL(a.transpose().slice(0, 0, 2).copy_to_host().strides(), (Shape{8, 4}));
  std::vector<int> host(4);
  a.slice(1, 1, 3).copy_to_host(host_array(host, {2, 2}, Order::F));
  CHECK_SAME(host, {1, 4, 2, 5});
}

BOOST_AUTO_TEST_CASE(a_copy_checks_dtype_then_shape_then_order) {
  const DeviceArray<int> a = simcu::to_device(counting(6)).reshape({2, 3});
  CHECK_THROWS(simcu::TypeError, a.copy_to_device(DeviceArray<float>({3, 2}, Order::F)), "incompatible dtype");
  CHECK_THROWS(simcu::ValueError, a.copy_to_device(DeviceArray<int>({3, 2}, Order::F)), "incompatible shape");
  CHECK_THROWS(simcu::ValueError, a.copy_to_device(DeviceArray<int>({2, 3}, Order::F)), "incompatible strides");
  CHECK_THROWS(simcu::ValueError, a.copy_to_device(DeviceArray<int>({2, 4}).slice(1, 0, 3)), "non-contiguous buffer");
  CHECK_THROWS(simcu::ValueError, a.slice(1, 0, 2).copy_to_device(counting(4)), "non-contiguous buffer");
  CHECK_THROWS(simcu::ValueError, a.as_read_only().copy_to_device(counting(6, 9)), "read-only");
  CHECK_SAME(a.to_vector(), counting(6));

  std::vector<int> host(12);
  CHECK_THROWS(simcu::ValueError, a.copy_to_host(host_array(host.data(), {2, 3}, {4, 8})), "incompatible strides");
  CHECK_THROWS(simcu::ValueError, a.copy_to_host(host_array(host.data(), {2, 3}, {24, 8})), "non-contiguous buffer");
  CHECK_THROWS(simcu::ValueError, a.copy_to_host(host_array(std::as_const(host).data(), {2, 3}, {12, 4})), "read-only");
  CHECK_SAME(host, std::vector<int>(12));
}

BOOST_AUTO_TEST_CASE(an_empty_copy_is_still_checked) {
  const DeviceArray<int> empty({0, 3});
  empty.copy_to_device(DeviceArray<int>({0, 3}));
  BOOST_CHECK_EQUAL(empty.astype<float>().copy_to_host().shape(), (Shape{0, 3}));
  CHECK_THROWS(simcu::TypeError, empty.copy_to_device(DeviceArray<float>({0, 3})), "incompatible dtype");
  CHECK_THROWS(simcu::ValueError, empty.copy_to_device(DeviceArray<int>({3, 0})), "incompatible shape");
}

BOOST_AUTO_TEST_CASE(copy_and_astype_give_new_contiguous_arrays) {
  const DeviceArray<float> a = simcu::to_device(counting(4, -1.5F)).reshape({2, 2});
  const DeviceArray<float> columns = a.copy(Order::F);
  const DeviceArray<int> whole = a(Slice(), 0).astype<int>();
  a.fill(9);
  BOOST_CHECK_EQUAL(columns.strides(), (Shape{4, 8}));
  CHECK_SAME(columns.to_vector(), counting(4, -1.5F));
  CHECK_SAME(whole.to_vector(), {-1, 0});
  CHECK_THROWS(simcu::TypeError, (void)a.astype<int>(simcu::Casting::SameKind), "float32", "int32");
}

BOOST_AUTO_TEST_CASE(the_host_reads_mapped_and_managed_arrays_in_place) {
  for (const Memory memory : {Memory::Mapped, Memory::Managed}) {
    const simcu::Stream stream(simcu::StreamKind::NonBlocking);
    const DeviceArray<int> a({2, 2}, memory, stream);
    a.fill(258, stream);
    BOOST_CHECK_EQUAL(a.host_view<2>()(1, 1), 258);
    BOOST_CHECK(a.to_host().data() == a.data() && a.as_host().data() == a.data());
    BOOST_CHECK(!a.copy().is_host_accessible());
  }
}

BOOST_AUTO_TEST_CASE(device_memory_is_never_downloaded_unasked) {
  DeviceArray<int> a = simcu::to_device(counting(4));
  CHECK_THROWS(simcu::ValueError, (void)a.as_host(), "cannot be implicitly transferred to the host", "to_host()");
  CHECK_THROWS(simcu::ValueError, (void)a.host_view<1>(), "to_host()");
  const HostArray before = a.to_host();
  a[0] = 7;
  CHECK_SAME(before.to_vector<int>(), counting(4));

  a.set_implicit_host_transfer(true);
  CHECK_SAME(a[Slice(0, 2)].astype<float>().as_host().to_vector<float>(), {7, 1});
}

BOOST_AUTO_TEST_CASE(a_pinned_scope_locks_memory_while_it_lives) {
  std::vector<int> host(5000);
  auto type = [&] {
    cudaPointerAttributes attributes{};
    REQUIRE_CUDA(cudaPointerGetAttributes(&attributes, host.data()));
    return attributes.type;
  };
  {
    const simcu::PinnedScope pinned(host);
    BOOST_CHECK_EQUAL(type(), cudaMemoryTypeHost);
    const simcu::Stream stream;
    simcu::full({5000}, 3, stream).copy_to_host(host, stream);
  }
  BOOST_CHECK_EQUAL(type(), cudaMemoryTypeUnregistered);
  BOOST_CHECK_EQUAL(host.back(), 3);
  CHECK_THROWS(simcu::ValueError, simcu::PinnedScope{host_array(host.data(), {2}, {8})}, "non-contiguous buffer");
}

BOOST_AUTO_TEST_CASE(a_mapped_scope_lends_memory_until_it_ends) {
  std::vector<int> host = counting(4);
  DeviceArray<int> kept;
  {
    const simcu::Stream stream;
    const simcu::MappedScope mapped(host, stream);
    kept = DeviceArray<int>(mapped.array());
    kept[Slice(2, {})].assign(kept[1], stream);
  }
  CHECK_SAME(host, {0, 1, 1, 1});
  CHECK_THROWS(simcu::StateError, (void)kept.to_vector(), "scope that has ended");
  CHECK_THROWS(simcu::StateError, kept[0] = 5, "scope that has ended");
}

BOOST_AUTO_TEST_CASE(an_array_over_a_pointer_keeps_its_owner) {
  int* raw = nullptr;
  REQUIRE_CUDA(cudaMalloc(&raw, 4 * sizeof(int)));
  const Layout layout(DType::of<int>(), 4);
  bool freed = false;
  {
    const Array tail =
        Array::from_pointer(raw, layout, {raw, [&](void* owned) { freed = cudaFree(owned) == cudaSuccess; }})[3];
    tail.fill(6);
    BOOST_CHECK_EQUAL(tail.item().as<int>(), 6);
    BOOST_CHECK(!freed);
  }
  BOOST_CHECK(freed);
  CHECK_THROWS(simcu::ValueError, Array::from_pointer(counting(4).data(), layout), "16 bytes", "reach");
}

BOOST_AUTO_TEST_SUITE_END()
