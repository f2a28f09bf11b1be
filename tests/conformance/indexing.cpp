// Views of an array, and assignment through them.
#include <cstdint>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::kEllipsis;
using simcu::kNewAxis;
using simcu::Order;
using simcu::Shape;
using simcu::Slice;

namespace {
DeviceArray<int> grid() { return simcu::to_device(counting(12)).reshape({3, 4}); }
}  // namespace

BOOST_AUTO_TEST_SUITE(indexing)

BOOST_AUTO_TEST_CASE(keys_select_as_in_numpy) {
  const DeviceArray<int> a = grid();
  BOOST_CHECK_EQUAL(a.at(-1, 1), 9);
  CHECK_SAME(a[1].to_vector(), {4, 5, 6, 7});
  CHECK_SAME(a(kEllipsis, -1).to_vector(), {3, 7, 11});
  CHECK_SAME(a(Slice(-2, 100), Slice(1, {}, 2)).to_vector(), {5, 7, 9, 11});
  const DeviceArray<int> backwards = a(Slice({}, {}, -2), kNewAxis, Slice(2, 0, -1));
  BOOST_CHECK_EQUAL(backwards.shape(), (Shape{2, 1, 2}));
  BOOST_CHECK_EQUAL(backwards.strides(), (Shape{-32, 0, -4}));
  BOOST_CHECK_EQUAL(backwards.alloc_size(), 40U);
  CHECK_SAME(backwards.to_vector(), {10, 9, 2, 1});
  BOOST_CHECK_EQUAL(a[Slice(2, 1)].shape(), (Shape{0, 4}));
  CHECK_SAME(a(0, Slice({}, {}, INT64_MIN)).to_vector(), {3});
}

BOOST_AUTO_TEST_CASE(a_bad_key_names_the_values) {
  const DeviceArray<int> a = grid();
  CHECK_THROWS(simcu::IndexError, a[3], "3", "(3, 4)");
  CHECK_THROWS(simcu::IndexError, a(0, -5), "-5", "axis 1");
  CHECK_THROWS(simcu::IndexError, a(0, 0, 0), "too many indices");
  CHECK_THROWS(simcu::IndexError, a(kEllipsis, kEllipsis), "one ellipsis");
  CHECK_THROWS(simcu::ValueError, a[Slice(0, 1, 0)], "step");
  CHECK_THROWS(simcu::ValueError, (void)a[0].item(), "(4)", "one element");
}

BOOST_AUTO_TEST_CASE(transpose_permutes_any_rank) {
  const DeviceArray<int> a = grid().reshape({2, 3, 2}).transpose({-1, 0, 1});
  BOOST_CHECK_EQUAL(a.strides(), (Shape{4, 24, 8}));
  CHECK_SAME(a[1].to_vector(), {1, 3, 5, 7, 9, 11});
  CHECK_THROWS(simcu::ValueError, (void)a.transpose({0, 1}), "invalid axes list");
  CHECK_THROWS(simcu::ValueError, (void)a.transpose({0, 1, 3}), "invalid axes list");
}

BOOST_AUTO_TEST_CASE(reshape_is_a_view_or_an_error) {
  const DeviceArray<int> a = grid();
  const DeviceArray<int> even = a(Slice(), Slice({}, {}, 2)).reshape({2, -1});
  BOOST_CHECK_EQUAL(even.strides(), (Shape{24, 8}));
  BOOST_CHECK(even.data() == a.data());
  CHECK_SAME(a.transpose().ravel(Order::F).to_vector(), counting(12));
  CHECK_SAME(a.ravel().reshape({2, 6}, Order::F)[1].to_vector(), {1, 3, 5, 7, 9, 11});
  CHECK_THROWS(simcu::NotSupported, (void)a.slice(1, 0, 3).ravel(), "operation requires copying");
}

BOOST_AUTO_TEST_CASE(squeeze_drops_axes_of_length_one) {
  const DeviceArray<int> a({1, 3, 1});
  BOOST_CHECK_EQUAL(a.squeeze().shape(), Shape(3));
  BOOST_CHECK_EQUAL(a.squeeze(-1).shape(), (Shape{1, 3}));
  CHECK_THROWS(simcu::ValueError, (void)a.squeeze(1), "axis 1", "(1, 3, 1)");
}

BOOST_AUTO_TEST_CASE(another_dtype_sees_the_same_bytes) {
  const DeviceArray<int> a = grid();
  BOOST_CHECK_EQUAL(a.view<std::int16_t>().shape(), (Shape{3, 8}));
  BOOST_CHECK_EQUAL(a.view<std::int64_t>().at(0, 1), (3LL << 32) + 2);
  BOOST_CHECK_EQUAL(a.transpose().view<unsigned>().at(1, 2), 9U);
  CHECK_THROWS(simcu::ValueError, (void)a.transpose().view<char>(), "must be C-contiguous");
  CHECK_THROWS(simcu::ValueError, (void)a.reshape({4, 3}).view<double>(), "must be a divisor");
}

BOOST_AUTO_TEST_CASE(split_cuts_a_dense_vector) {
  const DeviceArray<int> a = grid().ravel();
  const std::vector<DeviceArray<int>> parts = a.split(5);
  BOOST_REQUIRE_EQUAL(parts.size(), 3U);
  CHECK_SAME(parts[2].to_vector(), {10, 11});
  CHECK_THROWS(simcu::ValueError, (void)grid().split(1), "only support 1d array");
  CHECK_THROWS(simcu::ValueError, (void)a[Slice({}, {}, 2)].split(1), "only support unit stride");
  CHECK_THROWS(simcu::ValueError, (void)a.split(0), "section 0");
}

BOOST_AUTO_TEST_CASE(a_broadcast_view_and_its_views_are_read_only) {
  const DeviceArray<int> rows = grid()[1].broadcast_to({2, 4});
  CHECK_SAME(rows.to_vector(), {4, 5, 6, 7, 4, 5, 6, 7});
  CHECK_THROWS(simcu::ValueError, rows[0] = 1, "read-only");
  CHECK_THROWS(simcu::ValueError, rows[0].assign(counting(4)), "read-only");
  CHECK_THROWS(simcu::ValueError, (void)rows.broadcast_to({3, 4}), "(2, 4)", "(3, 4)");
}

BOOST_AUTO_TEST_CASE(any_strides_stay_within_the_array) {
  const DeviceArray<int> a = grid().ravel();
  const simcu::Layout windows(a.dtype(), {3, 2}, {4, 4});
  CHECK_SAME(DeviceArray<int>(a.as_strided(windows, 32)).to_vector(), {8, 9, 9, 10, 10, 11});
  CHECK_THROWS(simcu::ValueError, (void)a.as_strided(windows, 36), "offset 36", "48 bytes");
  CHECK_THROWS(simcu::ValueError, (void)a.as_strided(windows, -4), "offset -4");
}

BOOST_AUTO_TEST_CASE(assignment_broadcasts_and_casts) {
  const DeviceArray<int> a = grid();
  a(Slice(), 0) = -1.9;
  a[Slice(1, {})](kEllipsis, Slice(2, {})) = simcu::to_device(std::vector{20.5F, 30.5F});
  a(0, Slice({}, 0, -1)).assign(std::vector<std::int8_t>{7, 8, 9});
  CHECK_SAME(a.to_vector(), {-1, 9, 8, 7, -1, 5, 20, 30, -1, 9, 20, 30});

  std::vector<double> host = counting(12, 0.0);
  a.assign(simcu::host_array(host.data() + 3, {4}, {-8}));
  CHECK_SAME(a[2].to_vector(), {3, 2, 1, 0});
}

BOOST_AUTO_TEST_CASE(assigning_to_a_variable_only_rebinds_it) {
  const DeviceArray<int> a = grid();
  DeviceArray<int> row = a[0];
  row = a[1];
  BOOST_CHECK_EQUAL(row.at(0), 4);
  BOOST_CHECK_EQUAL(a.at(0, 0), 0);
}

BOOST_AUTO_TEST_CASE(overlapping_sides_act_as_if_the_source_were_copied_first) {
  const DeviceArray<int> line = simcu::to_device(counting(1000));
  line[Slice(1, {})] = line[Slice({}, -1)];
  CHECK_SAME(line[Slice(1, {})].to_vector(), counting(999));
  line[Slice({}, {}, -1)] = line;
  BOOST_CHECK_EQUAL(line.at(0), 998);
  BOOST_CHECK_EQUAL(line.at(997), 1);

  const DeviceArray<int> square = grid().slice(1, 0, 3);
  square.assign(square.transpose());
  CHECK_SAME(square.to_vector(), {0, 4, 8, 1, 5, 9, 2, 6, 10});
  square.assign(square(Slice(), 2));
  CHECK_SAME(square.to_vector(), {8, 9, 10, 8, 9, 10, 8, 9, 10});
}

BOOST_AUTO_TEST_CASE(a_refused_assignment_changes_nothing) {
  const DeviceArray<int> a = grid();
  CHECK_THROWS(simcu::ValueError, a[0] = a, "Can't assign", "(3, 4)", "(4)");
  CHECK_THROWS(simcu::ValueError, a.assign(counting(3)), "Can't copy sequence", "(3)", "(3, 4)");
  CHECK_THROWS(simcu::ValueError, a.fill(1LL << 40), "1099511627776", "int32");
  CHECK_THROWS(simcu::TypeError, a.assign(DeviceArray<int3>({4})), "bytes12", "int32");
  CHECK_SAME(a.to_vector(), counting(12));
}

BOOST_AUTO_TEST_CASE(assignment_is_ordered_with_the_streams_of_both_sides) {
  const simcu::Stream producer(simcu::StreamKind::NonBlocking);
  const simcu::Stream consumer(simcu::StreamKind::NonBlocking);
  const DeviceArray<int> source = simcu::to_device(counting(4), producer);
  const DeviceArray<int> target({2, 4}, consumer);
  target.assign(source);
  source.fill(5);
  CHECK_SAME(target[1].to_vector(), counting(4));
  CHECK_SAME(source.to_vector(), {5, 5, 5, 5});
}

BOOST_AUTO_TEST_SUITE_END()
