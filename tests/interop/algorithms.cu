// map and reduce.
#include <cstdint>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Shape;
using simcu::Slice;
using simcu::Stream;
using simcu::StreamKind;

namespace {

struct Add {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

/// A run of consecutive integers. Joining two in the wrong order, twice or not at all shows in the result.
struct Run {
  int first, last;
  bool unbroken;
};
struct Join {
  __device__ Run operator()(Run a, Run b) const {
    return {a.first, b.last, a.unbroken && b.unbroken && a.last + 1 == b.first};
  }
};

DeviceArray<int> table(const Shape& shape) {
  const DeviceArray<int> array(shape);
  array.copy_to_device(counting(array.size()));
  return array;
}

DeviceArray<int> add(const DeviceArray<int>& a, const DeviceArray<int>& b) { return simcu::map(Add(), a, b); }

}  // namespace

BOOST_AUTO_TEST_SUITE(algorithms)

BOOST_AUTO_TEST_CASE(map_takes_a_lambda_with_captures_and_holds_what_it_returns) {
  const float scale = 0.5f;
  const DeviceArray<float> halves =
      simcu::map([=] __device__(int x) -> float { return scale * static_cast<float>(x); }, table(300));
  CHECK_SAME(halves.to_vector(), tabulate(300, [](int i) { return 0.5f * i; }));
  const DeviceArray<bool> odd = simcu::map<bool>([] __device__(int x) { return x % 2; }, table(3));
  CHECK_SAME(odd.to_vector(), {false, true, false});
}

BOOST_AUTO_TEST_CASE(map_broadcasts_arrays_of_any_strides_and_types) {
  const auto column = table({2, 3}).transpose()(Slice({}, {}, -1), Slice(1, 2));
  const auto row = simcu::to_device(std::vector<double>{10, 0, 20})(Slice({}, {}, 2));
  const auto one = simcu::to_device(std::vector<char>{2}).reshape({});
  const auto result =
      simcu::map([] __device__(int a, double b, char c) -> double { return a + b * c; }, column, row, one);
  BOOST_CHECK_EQUAL(result.shape(), (Shape{3, 2}));
  BOOST_CHECK(result.is_c_contiguous());
  CHECK_SAME(result.to_vector(), {25, 45, 24, 44, 23, 43});
}

BOOST_AUTO_TEST_CASE(map_takes_no_elements_no_axes_and_the_most_axes) {
  BOOST_CHECK_EQUAL(add(table({0, 1}), table(3)).shape(), (Shape{0, 3}));
  BOOST_CHECK_EQUAL(add(table(4)[3], table(4)[2]).item(), 5);
  std::vector<int> lengths(simcu::kMaxRank, 1);
  lengths.front() = lengths.back() = 2;
  CHECK_SAME(add(table(lengths), table(lengths).transpose()).to_vector(), {0, 3, 3, 6});
}

BOOST_AUTO_TEST_CASE(map_runs_after_the_streams_of_all_its_arrays) {
  const Stream first(StreamKind::NonBlocking);
  const Stream second(StreamKind::NonBlocking);
  const auto a = simcu::to_device(counting(3), first);
  const auto b = simcu::to_device(counting(3), second);
  const auto sum = add(add(a, a), add(b, b));
  BOOST_CHECK(sum.stream() == first);
  CHECK_SAME(sum.to_vector(), {0, 4, 8});
}

BOOST_AUTO_TEST_CASE(reduce_keeps_the_order_and_uses_init_once) {
  for (const int count : {0, 1, 31, 32, 33, 1024, 1025, 40000}) {
    const auto runs = simcu::map([] __device__(int x) -> Run { return {x, x, true}; }, table(count));
    const Run all = simcu::reduce(runs, Run{-5, -1, true}, Join());
    BOOST_CHECK_EQUAL(all.first, -5);
    BOOST_CHECK_EQUAL(all.last, count - 1);
    BOOST_CHECK(all.unbroken);
  }
}

BOOST_AUTO_TEST_CASE(reduce_goes_along_axes) {
  const auto wide = table({3, 70});
  const auto row_sums = tabulate(3, [](int row) { return 1 + 4900 * row + 2415; });
  CHECK_SAME(simcu::reduce(wide, 1, Add(), -1).to_vector(), row_sums);
  CHECK_SAME(simcu::reduce(wide.transpose(), 1, Add(), 0).to_vector(), row_sums);
  CHECK_SAME(simcu::reduce(table({70, 3}), 0, Add(), 0).to_vector(), {7245, 7315, 7385});
  CHECK_SAME(simcu::reduce(table({2, 3, 2})(Slice(), Slice({}, {}, -1)), 0, Add(), {2, 0}).to_vector(), {30, 22, 14});
  CHECK_SAME(simcu::reduce(table(2), 5, Add(), Shape()).to_vector(), {5, 6});
  CHECK_SAME(simcu::reduce(table({2, 0}), 7, Add(), 1).to_vector(), {7, 7});
  BOOST_CHECK_EQUAL(simcu::reduce(table({2, 0}), 7, Add(), 0).shape(), Shape(0));
  BOOST_CHECK_EQUAL(simcu::reduce(table(2).broadcast_to({100, 2}), 0, Add()), 100);
}

BOOST_AUTO_TEST_CASE(reduce_computes_in_the_common_type_of_init_and_the_elements) {
  BOOST_CHECK_EQUAL(simcu::reduce(simcu::to_device(std::vector<std::uint8_t>(100, 200)), 0, Add()), 20000);
  BOOST_CHECK_EQUAL(simcu::reduce(simcu::to_device(std::vector<float>(3, 0.5f)), 0, Add()), 1.5f);
}

BOOST_AUTO_TEST_CASE(bad_shapes_axes_and_addresses_are_refused) {
  CHECK_THROWS(simcu::ValueError, add(table(2), table(3)), "map", "(2)", "(3)", "broadcast");
  CHECK_THROWS(simcu::IndexError, simcu::reduce(table(2), 0, Add(), 1), "reduce", "axis 1");
  CHECK_THROWS(simcu::ValueError, simcu::reduce(table(2), 0, Add(), Shape({0, -1})), "reduce", "twice");
  const auto bytes = simcu::to_device(std::vector<char>(16));
  const auto ints = bytes(Slice(1, 9)).view<int>();
  CHECK_THROWS(simcu::ValueError, add(ints, ints), "map", "misaligned");
  CHECK_THROWS(simcu::ValueError, simcu::reduce(bytes(Slice(2, 14)).view<Run>(), Run{}, Join()), "reduce",
               "misaligned");
}

BOOST_AUTO_TEST_SUITE_END()
