// Arrays as kernel arguments, and what the array API refuses.
#include <algorithm>
#include <cstdint>
#include <random>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Shape;
using simcu::View;

namespace {

__global__ void scale(View<float, 2> a, float k) {
  const unsigned row = blockIdx.x, col = threadIdx.x;
  if (col < a.shape(1)) a(row, col) *= k;
}

__global__ void flatten(int* out, View<const int, 3> a) {
  for (std::int64_t i = threadIdx.x; i < a.size(); i += blockDim.x) {
    out[i] = a(i / a.shape(2) / a.shape(1), i / a.shape(2) % a.shape(1), i % a.shape(2));
  }
}

__global__ void copy_ints(int* out, const int* in) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void __launch_bounds__(64) bounded() {}

__global__ void nothing() {}

/// A 3-D array on the host, which every view copies. Its values are the elements' places in the allocation.
struct Model {
  Shape shape;
  std::vector<int> values;

  /// The array of `new_shape` whose axis i is this one's `axes[i]`, from position `first` on.
  [[nodiscard]] Model select(const Shape& new_shape, const Shape& axes, const Shape& first) const {
    Model result{new_shape, {}};
    for (std::int64_t i = 0; i < new_shape[0] * new_shape[1] * new_shape[2]; ++i) {
      Shape at = first;
      at[axes[0]] += i / new_shape[2] / new_shape[1];
      at[axes[1]] += i / new_shape[2] % new_shape[1];
      at[axes[2]] += i % new_shape[2];
      result.values.push_back(values[(at[0] * shape[1] + at[1]) * shape[2] + at[2]]);
    }
    return result;
  }

  /// Whether one step along an axis always moves the same distance in memory.
  [[nodiscard]] bool has_strides() const {
    std::size_t step = 1;
    for (int axis = 2; axis >= 0; step *= shape[axis--]) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (i / step % shape[axis] != 0 && values[i] - values[i - step] != values[step] - values[0]) return false;
      }
    }
    return true;
  }
};

class RandomViews {
 public:
  explicit RandomViews(unsigned seed) : random_(seed) {}

  void step() {
    const std::int64_t choice = below(3);
    choice == 0 ? transpose() : choice == 1 ? slice() : reshape();
  }

  Model model{{4, 6, 8}, counting(192)};
  DeviceArray<int> array = simcu::to_device(model.values).reshape(model.shape);

 private:
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  std::int64_t divisor_of(std::int64_t number) {
    for (;;) {
      if (const std::int64_t divisor = 1 + below(number); number % divisor == 0) return divisor;
    }
  }

  void transpose() {
    Shape axes{0, 1, 2};
    std::swap(axes[2], axes[below(3)]);
    std::swap(axes[1], axes[below(2)]);
    array = array.transpose(axes);
    model = model.select({model.shape[axes[0]], model.shape[axes[1]], model.shape[axes[2]]}, axes, {0, 0, 0});
  }

  void slice() {
    const std::int64_t axis = below(3);
    Shape shape = model.shape;
    Shape first{0, 0, 0};
    shape[axis] -= below((shape[axis] + 1) / 2);
    first[axis] = below(model.shape[axis] - shape[axis] + 1);
    array = array.slice(static_cast<int>(axis), first[axis], first[axis] + shape[axis]);
    model = model.select(shape, {0, 1, 2}, first);
  }

  void reshape() {
    const auto size = static_cast<std::int64_t>(model.values.size());
    const std::int64_t planes = divisor_of(size);
    const std::int64_t rows = divisor_of(size / planes);
    const Model reshaped{{planes, rows, size / planes / rows}, model.values};
    if (reshaped.has_strides()) {
      array = array.reshape({planes, rows, -1});
      model = reshaped;
    } else {
      BOOST_CHECK_THROW((void)array.reshape(reshaped.shape), simcu::NotSupported);
    }
  }

  std::mt19937 random_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(views)

BOOST_AUTO_TEST_CASE(the_introductory_example) {
  const simcu::Stream stream;
  const DeviceArray<float> a = simcu::to_device(std::vector<float>(12, 1.f), stream).reshape({3, 4});
  simcu::launch(scale, {3, 32, stream}, a, 2.f);
  CHECK_SAME(a.to_vector(), std::vector<float>(12, 2.f));
}

BOOST_AUTO_TEST_CASE(a_kernel_writes_through_a_strided_view) {
  const DeviceArray<float> a = simcu::to_device(counting(6, 1.f)).reshape({2, 3});
  simcu::launch(scale, {2, 32}, a.transpose().slice(0, 1, 3), 10);
  CHECK_SAME(a.to_vector(), {1, 20, 30, 4, 50, 60});
}

BOOST_AUTO_TEST_CASE(chains_of_views_agree_with_a_host_model) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomViews views(seed);
    for (int step = 0; step < 8; ++step) {
      BOOST_TEST_CONTEXT("seed " << seed << ", step " << step) {
        views.step();
        BOOST_REQUIRE_EQUAL(views.array.shape(), views.model.shape);
        CHECK_SAME(views.array.to_vector(), views.model.values);
        CHECK_SAME(output_of(flatten, views.array.size(), {1, 32}, views.array), views.model.values);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_launch_keeps_a_temporary_array_alive) {
  const DeviceArray<int> out = zeros<int>(64);
  simcu::launch(copy_ints, {1, 64}, out, simcu::to_device(counting(64)));
  const DeviceArray<int> next = zeros<int>(64);
  CHECK_SAME(out.to_vector(), counting(64));
}

BOOST_AUTO_TEST_CASE(a_launch_takes_the_first_bound_arguments_stream) {
  const simcu::Stream stream(simcu::StreamKind::NonBlocking);
  const DeviceArray<int> out({8});
  simcu::launch(copy_ints, {1, 8}, out, simcu::to_device(counting(8), stream));
  CHECK_SAME(out.bind(stream).to_vector(), counting(8));
}

BOOST_AUTO_TEST_CASE(an_array_that_does_not_suit_its_parameter_is_refused) {
  const DeviceArray<int> a = zeros<int>(12).reshape({3, 4});
  CHECK_THROWS(simcu::TypeError, simcu::launch(flatten, {1, 1}, a, a), "(3, 4)", "rank 3");
  CHECK_THROWS(simcu::ValueError, simcu::launch(copy_ints, {1, 1}, a, a.slice(1, 0, 2)), "(3, 2)", "(16, 4)");
  BOOST_CHECK(device_works());
}

BOOST_AUTO_TEST_CASE(a_bad_shape_is_refused) {
  CHECK_THROWS(simcu::ValueError, DeviceArray<int>({3, -4}), "(3, -4)");
  CHECK_THROWS(simcu::ValueError, DeviceArray<int>(Shape(std::vector<int>(33, 1))), "33", "32");
  BOOST_CHECK(device_works());
}

BOOST_AUTO_TEST_CASE(an_overflowing_size_is_refused) {
  CHECK_THROWS(simcu::ValueError, DeviceArray<int>({1LL << 31, 1LL << 31}), "(2147483648, 2147483648)", "int32");
  CHECK_THROWS(simcu::ValueError, DeviceArray<char>({SIZE_MAX}), "18446744073709551615");
  BOOST_CHECK(device_works());
}

BOOST_AUTO_TEST_CASE(an_exhausted_device_recovers) {
  const std::size_t too_much = simcu::memory_info().total * 64;
  CHECK_THROWS(simcu::OutOfMemory, DeviceArray<char>({too_much}), std::to_string(too_much));
  BOOST_CHECK(device_works());
}

BOOST_AUTO_TEST_CASE(an_invalid_launch_is_refused) {
  using simcu::InvalidLaunch;
  const simcu::Stream stream;
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {1, 1025}), "nothing", "1025", "1024");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {1, {32, 33}}), "1056", "1024");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {1, {1, 1, 65}}), "65", "64");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {0, 1}), "(0, 1, 1)");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {-1, 1}), "(-1, 1, 1)");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {{1, 65536}, 1}), "65536", "65535");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {(1LL << 32) + 1, 1}), "4294967297");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {1, 1, stream, 49153}), "49153", "49152");
  CHECK_THROWS(InvalidLaunch, simcu::launch(nothing, {1, 1, stream, -4}), "-4");
  CHECK_THROWS(InvalidLaunch, simcu::launch(bounded, {1, 128}), "128", "64");
  BOOST_CHECK(device_works());
}

BOOST_AUTO_TEST_SUITE_END()
