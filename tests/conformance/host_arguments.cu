// Host arrays and records as kernel arguments.
#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::host_array;
using simcu::launch;

namespace {

__global__ void add_to(int* target, const int* source) { target[threadIdx.x] += source[threadIdx.x]; }

__global__ void number(simcu::View<int, 2> cells) {
  cells(blockIdx.x, threadIdx.x) = static_cast<int>(10 * blockIdx.x + threadIdx.x);
}

__global__ void store_distance(int* first, int* second) { *second = static_cast<int>(second - first) + 100; }

struct Reading {
  char sensor;
  double value;
};

__global__ void calibrate(Reading* readings) { readings[threadIdx.x].value += readings[threadIdx.x].sensor; }

}  // namespace

BOOST_AUTO_TEST_SUITE(host_arguments)

BOOST_AUTO_TEST_CASE(a_container_is_copied_in_and_back_on_any_stream) {
  const simcu::Stream stream(simcu::StreamKind::NonBlocking);
  std::vector<int> target = counting(3);
  const std::vector<int> source = counting(3, 10);
  launch(add_to, {1, 3, stream}, target, source);
  CHECK_SAME(target, {10, 12, 14});
  launch(add_to, {1, 3}, simcu::inout(target), simcu::in(simcu::to_device(source)));
  CHECK_SAME(target, {20, 23, 26});
}

BOOST_AUTO_TEST_CASE(in_and_const_skip_the_copy_back) {
  std::vector<int> target = counting(3);
  launch(add_to, {1, 3}, simcu::in(target), counting(3));
  launch(add_to, {1, 3}, std::as_const(target), counting(3));
  simcu::synchronize();
  CHECK_SAME(target, counting(3));
}

BOOST_AUTO_TEST_CASE(out_fills_a_host_array_of_either_order) {
  std::vector<int> cells(6, -1);
  launch(number, {2, 3}, simcu::out(host_array(cells, {2, 3}, simcu::Order::F)));
  CHECK_SAME(cells, {0, 10, 1, 11, 2, 12});
}

BOOST_AUTO_TEST_CASE(arrays_that_share_host_memory_share_one_copy) {
  std::vector<int> host(4);
  launch(store_distance, {1, 1}, host, host);
  launch(store_distance, {1, 1}, host, host_array(&host[3], {1}, {4}));
  CHECK_SAME(host, {100, 0, 0, 103});
}

BOOST_AUTO_TEST_CASE(a_bad_argument_is_refused_before_anything_runs) {
  std::vector<int> host(6);
  CHECK_THROWS(simcu::ValueError, simcu::out(std::as_const(host)), "out", "read-only");
  CHECK_THROWS(simcu::ValueError, simcu::inout(std::as_const(host)), "inout", "read-only");
  CHECK_THROWS(simcu::ValueError, launch(number, {1, 2}, host_array(host.data(), {1, 2}, {0, 8})), "non-contiguous");
  CHECK_THROWS(simcu::TypeError, launch(number, {1, 2}, host), "rank 2");
  CHECK_THROWS(simcu::TypeError, launch(number, {1, 2}, simcu::Array(simcu::DType::of<float>(), {1, 2})), "float32");
  CHECK_THROWS(simcu::ValueError, launch(add_to, {1, 2}, zeros<int>(4)[simcu::Slice({}, {}, 2)], host),
               "non-contiguous");
  CHECK_THROWS(simcu::ValueError, launch(add_to, {1, 2}, zeros<int>(2).as_read_only(), host), "read-only");
  CHECK_SAME(host, std::vector<int>(6));
}

BOOST_AUTO_TEST_CASE(a_kernel_sees_aligned_records_as_the_struct) {
  using simcu::DType;
  const DType dtype = DType::aligned_record({{"sensor", DType::of<char>()}, {"value", DType::of<double>()}});
  const simcu::Array readings(dtype, 2);
  readings.field("sensor").assign(simcu::to_device(counting(2, 3)));
  readings.field("value") = 0.5;
  launch(calibrate, {1, 2}, readings);
  CHECK_SAME(readings.field("value").to_host().to_vector<double>(), {3.5, 4.5});
}

BOOST_AUTO_TEST_SUITE_END()
