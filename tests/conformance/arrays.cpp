// Arrays and their copies, from a file that the host's own compiler builds.
#include <algorithm>
#include <array>
#include <cstdint>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Shape;

BOOST_AUTO_TEST_SUITE(arrays)

BOOST_AUTO_TEST_CASE(a_new_array_is_row_major) {
  const DeviceArray<float> a({3, 4});
  BOOST_CHECK_EQUAL(a.shape(), (Shape{3, 4}));
  BOOST_CHECK_EQUAL(a.strides(), (Shape{16, 4}));
  BOOST_CHECK_EQUAL(a.shape(-1), 4);
  BOOST_CHECK_EQUAL(a.size(), 12U);
  BOOST_CHECK_EQUAL(a.nbytes(), 48U);
  BOOST_CHECK_EQUAL(a.dtype().name(), "float32");
  BOOST_CHECK_EQUAL(reinterpret_cast<std::uintptr_t>(a.data()) % 256, 0U);
  BOOST_CHECK(a.is_c_contiguous() && !a.is_f_contiguous() && !a.is_host_accessible() && !a.is_bound());
  BOOST_CHECK(a.transpose().is_f_contiguous() && !a.transpose().is_c_contiguous());
}

BOOST_AUTO_TEST_CASE(only_an_unscoped_enumerator_is_a_length) {
  enum { kLength = 5 };
  const DeviceArray<int> a{{kLength}, simcu::Memory::Mapped};
  BOOST_CHECK_EQUAL(a.shape(), Shape(kLength));
  BOOST_CHECK(a.memory() == simcu::Memory::Mapped);
}

BOOST_AUTO_TEST_CASE(an_empty_array_has_no_memory) {
  const DeviceArray<int> a({3, 0});
  BOOST_CHECK(!a.data());
  BOOST_CHECK(a.transpose().to_vector().empty());
  BOOST_CHECK_EQUAL(a.reshape({0, 7}).shape(), (Shape{0, 7}));
  BOOST_CHECK_EQUAL(DeviceArray<int>().size(), 0U);
  BOOST_CHECK(simcu::to_device(std::vector<int>()).to_vector().empty());
}

BOOST_AUTO_TEST_CASE(rank_zero_holds_one_element) {
  const DeviceArray<int> a = simcu::to_device(std::array{7}).reshape(Shape());
  BOOST_CHECK_EQUAL(a.ndim(), 0);
  CHECK_SAME(a.to_vector(), {7});
}

BOOST_AUTO_TEST_CASE(any_trivially_copyable_element_round_trips) {
  CHECK_SAME(simcu::to_device(counting<std::int8_t>(5, -2)).to_vector(), {-2, -1, 0, 1, 2});
  CHECK_SAME(simcu::to_device(counting(2, 0.1)).to_vector(), {0.1, 1.1});
  CHECK_SAME(simcu::to_device(std::vector<bool>{true, false, true}).to_vector(), {true, false, true});
  const DeviceArray<int3> triples = simcu::to_device(std::vector<int3>{{1, 2, 3}, {4, 5, 6}});
  BOOST_CHECK_EQUAL(triples.dtype().name(), "bytes12");
  BOOST_CHECK_EQUAL(triples.to_vector()[1].z, 6);
}

BOOST_AUTO_TEST_CASE(a_view_keeps_the_memory_alive) {
  const DeviceArray<int> tail = simcu::to_device(counting(6)).slice(0, 4, 6);
  const DeviceArray<int> other = zeros<int>(6);
  CHECK_SAME(tail.to_vector(), {4, 5});
}

BOOST_AUTO_TEST_CASE(views_inherit_the_stream) {
  const simcu::Stream stream;
  const DeviceArray<int> a({2, 3}, stream);
  BOOST_CHECK(a.transpose().slice(0, 0, 1).stream() == stream);
  BOOST_CHECK(!a.bind(simcu::Stream::default_stream()).is_bound());
  BOOST_CHECK(zeros<int>(1).bind(stream).stream() == stream);
}

BOOST_AUTO_TEST_CASE(host_copies_are_row_major_whatever_the_strides) {
  const DeviceArray<int> a({2, 3});
  a.transpose().copy_to_device(counting(6));
  CHECK_SAME(a.to_vector(), {0, 2, 4, 1, 3, 5});
  CHECK_SAME(a.transpose().to_vector(), counting(6));
  CHECK_SAME(a.slice(1, 1, 3).to_vector(), {2, 4, 3, 5});
}

BOOST_AUTO_TEST_CASE(asynchronous_copies_run_in_stream_order) {
  const simcu::Stream stream(simcu::StreamKind::NonBlocking);
  const simcu::PinnedVector<int> source{1, 2, 3};
  simcu::PinnedVector<int> pinned(3);
  std::vector<int> pageable(3);
  const DeviceArray<int> second({3}, stream);
  second.copy_to_device(simcu::to_device(source, stream));
  second.copy_to_host(pinned, stream);
  second.copy_to_host(pageable, stream);
  stream.synchronize();
  CHECK_SAME(pinned, source);
  CHECK_SAME(pageable, source);
}

BOOST_AUTO_TEST_CASE(a_pinned_source_outlives_its_vector) {
  const simcu::Stream stream;
  const DeviceArray<int> a = simcu::to_device(simcu::PinnedVector<int>(5000, 9), stream);
  const simcu::PinnedVector<int> next(5000, 1);
  CHECK_SAME(a.to_vector(), std::vector<int>(5000, 9));
}

BOOST_AUTO_TEST_CASE(a_copy_between_arrays_waits_for_the_source_stream) {
  const simcu::Stream producer(simcu::StreamKind::NonBlocking);
  const simcu::Stream consumer(simcu::StreamKind::NonBlocking);
  const DeviceArray<int> source = simcu::to_device(counting(100), producer);
  const DeviceArray<int> target({100}, consumer);
  target.copy_to_device(source);
  CHECK_SAME(target.to_vector(), counting(100));
}

BOOST_AUTO_TEST_CASE(overlapping_parts_of_an_array_copy_whole) {
  const DeviceArray<int> a = simcu::to_device(counting(6));
  a.slice(0, 1, 6).copy_to_device(a.slice(0, 0, 5));
  CHECK_SAME(a.to_vector(), {0, 0, 1, 2, 3, 4});
}

BOOST_AUTO_TEST_CASE(a_bad_view_names_the_values) {
  const DeviceArray<int> a({3, 4});
  CHECK_THROWS(simcu::ValueError, (void)a.reshape({5, 2}), "(3, 4)", "(5, 2)");
  CHECK_THROWS(simcu::ValueError, (void)a.reshape({-1, -1}), "(-1, -1)");
  CHECK_THROWS(simcu::NotSupported, (void)a.transpose().reshape({12}), "(4, 3)", "(12)");
  CHECK_THROWS(simcu::ValueError, (void)a.transpose({0, 0}), "(0, 0)", "(3, 4)");
  CHECK_THROWS(simcu::IndexError, (void)a.slice(1, 2, 5), "5", "(3, 4)");
  CHECK_THROWS(simcu::IndexError, (void)a.shape(2), "axis 2", "(3, 4)");
  CHECK_THROWS(simcu::TypeError, (void)a.as_view<3>(), "rank 3", "(3, 4)");
  CHECK_THROWS(simcu::TypeError, (void)DeviceArray<float>(simcu::Array(a)), "int32", "float32");
}

BOOST_AUTO_TEST_CASE(a_bad_copy_names_the_values_and_changes_nothing) {
  const DeviceArray<int> a = simcu::to_device(counting(12)).reshape({3, 4});
  std::vector<int> host(11);
  CHECK_THROWS(simcu::ValueError, a.copy_to_device(host), "11", "(3, 4)");
  CHECK_THROWS(simcu::ValueError, a.copy_to_host(host), "11", "(3, 4)");
  CHECK_THROWS(simcu::ValueError, a.copy_to_device(zeros<int>(12)), "(12)", "(3, 4)");
  CHECK_THROWS(simcu::TypeError, a.copy_to_device(DeviceArray<float>({3, 4})), "float32", "int32");
  CHECK_SAME(a.to_vector(), counting(12));
}

BOOST_AUTO_TEST_SUITE_END()
