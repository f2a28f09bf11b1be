// It takes 2 GiB, and is too slow with the checks on, so it runs only when it is named.
#include "tests/conformance/support.hpp"

using simcu::Slice;

BOOST_AUTO_TEST_CASE(more_elements_than_an_int_counts, *boost::unit_test::disabled()) {
  const std::int64_t half = std::int64_t{1} << 30;
  const std::int64_t count = 2 * half + 1000;
  const auto bytes = simcu::zeros<std::uint8_t>(count);
  bytes[Slice({}, {}, half)] = simcu::to_device(std::vector<int>{10, 20, 30});
  bytes[-1] = 40;
  bytes += 1;
  CHECK_SAME(bytes[Slice(2 * half, {}, -half)].to_vector(), {31, 21, 11});
  CHECK_SAME(bytes[Slice(-2, {})].to_vector(), {1, 41});
  BOOST_CHECK_EQUAL(simcu::sum(bytes), count + 100);
}
