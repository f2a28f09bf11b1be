#include "tests/conformance/support.hpp"

using conformance::counting;
using simcu::DeviceArray;
using simcu::DType;
using simcu::guvectorize;
using simcu::host_array;
using simcu::Shape;
using simcu::to_device;
using simcu::TypeError;
using simcu::ValueError;
using Ints = std::vector<int>;

namespace {

const simcu::Gufunc& stats() {
  static const simcu::Gufunc function =
      guvectorize("T v, T k -> T scaled, float64 total", " (n), ( ) -> (n), ()",
                  "total = 0; for (int i = 0; i < n; ++i) { scaled(n - 1 - i) = v(i) * k; total += v(i); }",
                  {{DType::of<float>(), DType::of<int>(), DType::of<std::uint8_t>()}, "stats"});
  return function;
}

const simcu::Gufunc& digits() {
  static const simcu::Gufunc function =
      simcu::vectorize("int32 a, int32 b -> int32 c, int32 d", "c = join(a, b); d = -a;",
                       {{}, "digits", "__device__ int join(int a, int b) { return 10 * a + b; }"});
  return function;
}

const simcu::Gufunc& matmul() {
  static const simcu::Gufunc function = guvectorize("int32 a, int32 b -> int32 c", "(m,n),(n,p)->(m,p)", R"(
    for (int i = 0; i < m; ++i)
      for (int j = 0; j < p; ++j) {
        c(i, j) = 0;
        for (int k = 0; k < n; ++k) c(i, j) += a(i, k) * b(k, j);
      })");
  return function;
}

DeviceArray<int> numbered(const Shape& shape) {
  return to_device(counting(simcu::Layout(DType::of<int>(), shape).size())).reshape(shape);
}

template <class T, class Factor>
DType variant_for(Factor factor) {
  return stats()(std::vector<T>(2), factor)[0].host_array().dtype();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gufuncs)

BOOST_AUTO_TEST_CASE(bad_definitions_are_refused) {
  const auto define = [](const char* params, const char* layout, std::vector<DType> types = {}) {
    guvectorize(params, layout, "", {std::move(types)});
  };
  for (const char* params : {"", "int32 a", "int32 a ->", "-> int32 b", "int32 -> int32 b", "int32 a, -> int32 b",
                             "int32 a -> int32 b -> int32 c", "int32 1a -> int32 b"}) {
    CHECK_THROWS(ValueError, define(params, "()->()"), "params", "malformed");
  }
  for (const char* layout : {"", "()", "(n->()", "n->()", "(n,)->()", "(3)->()", "()()->()", "()->"}) {
    CHECK_THROWS(ValueError, define("int32 a -> int32 b", layout), "layout", "malformed");
  }
  CHECK_THROWS(ValueError, define("int a -> int32 b", "()->()"), "unknown type 'int'");
  CHECK_THROWS(ValueError, define("int32 a -> int32 b", "(),()->()"), "2 inputs");
  CHECK_THROWS(ValueError, define("int32 a -> int32 b", "()->(),()"), "2 outputs");
  CHECK_THROWS(ValueError, define("int32 a -> int32 a", "()->()"), "'a' repeated");
  CHECK_THROWS(ValueError, define("int32 a -> int32 n", "(n)->()"), "'n' as a dimension name");
  CHECK_THROWS(ValueError, define("int32 a -> int32 b", "(n)->(m)"), "output dimension 'm'");
  CHECK_THROWS(ValueError, define("T a -> T b", "()->()"), "types is missing");
  CHECK_THROWS(ValueError, define("int32 a -> int32 b", "()->()", {DType::of<int>()}), "types is unused");
  CHECK_THROWS(ValueError, define("T a -> T b", "()->()", {DType::parse("complex64")}), "unknown type 'complex64'");
}

BOOST_AUTO_TEST_CASE(a_bad_body_does_not_compile) {
  const simcu::Gufunc bad = guvectorize("int32 a -> int32 b", "(n)->()", "a(0) = 1;\nreturn 1;");
  CHECK_THROWS(simcu::CompileError, bad(Ints{1}), "a(0) = 1;", "return 1;");
}

BOOST_AUTO_TEST_CASE(results_are_where_the_inputs_are) {
  BOOST_TEST((stats().name() == "stats" && stats().nin() == 2 && stats().nout() == 2));
  const auto on_device = stats()(numbered({2, 3}), Ints{1, 10});
  BOOST_TEST(on_device[0].device_array().shape() == Shape({2, 3}));
  CHECK_SAME(on_device[0].to_vector<int>(), {2, 1, 0, 50, 40, 30});
  CHECK_SAME(on_device[1].to_vector<double>(), {3, 12});
  const auto on_host = stats()(Ints{1, 2}, 3);
  CHECK_SAME(on_host[0].host_array().to_vector<int>(), {6, 3});
  BOOST_TEST(on_host[1].host_array().shape() == Shape());
  CHECK_THROWS(TypeError, (void)on_host[0].device_array(), "a host array of int32");
}

BOOST_AUTO_TEST_CASE(the_number_of_arguments_is_checked) {
  Ints a(1);
  CHECK_THROWS(TypeError, digits()(a), "accepts 2 positional arguments", "or 4 positional arguments",
               "Got 1 positional argument.");
  CHECK_THROWS(TypeError, digits()(a, a, a), "Got 3 positional arguments.");
  CHECK_THROWS(TypeError, digits().call({a}, {a, a}), "Got 1 positional argument.");
  CHECK_THROWS(ValueError, digits().call({a, a, a, a}, {a, a}), "both positional and keyword");
  CHECK_THROWS(ValueError, digits().call({a, a}, {a}), "tuple of 2");
}

BOOST_AUTO_TEST_CASE(shapes_are_checked) {
  CHECK_THROWS(ValueError, stats()(1, 1), "insufficient inner dimension");
  CHECK_THROWS(ValueError, matmul()(numbered({2, 3}), numbered({2, 3})), "mismatch", "'n'");
  CHECK_THROWS(ValueError, stats()(numbered({2, 3}), numbered({3})), "outer dimension mismatch");
}

BOOST_AUTO_TEST_CASE(loop_axes_broadcast) {
  CHECK_SAME(digits()(numbered({2, 1}), numbered({3}))[0].to_vector<int>(), {0, 1, 2, 10, 11, 12});
  CHECK_SAME(digits()(counting(1000), 0)[1].to_vector<int>(), conformance::tabulate(1000, [](int i) { return -i; }));
  const auto product = matmul()(numbered({2, 1, 2}), numbered({3, 2}).transpose());
  BOOST_TEST(product[0].device_array().shape() == Shape({2, 1, 3}));
  CHECK_SAME(product[0].to_vector<int>(), {1, 3, 5, 3, 13, 23});
}

BOOST_AUTO_TEST_CASE(a_loop_may_have_many_axes_with_any_strides) {
  const auto twisted = numbered({2, 3, 2, 2, 3, 2}).transpose();
  const Ints values = twisted.to_vector();
  const auto expected = conformance::tabulate(144, [&](int i) { return 10 * values[static_cast<std::size_t>(i)] + 7; });
  CHECK_SAME(digits()(twisted, 7)[0].to_vector<int>(), expected);
  const Ints host = counting(6);
  CHECK_SAME(digits()(host_array(&host[4], {3}, {-8}), host_array(&host[1], {3}, {0}))[0].to_vector<int>(),
             {41, 21, 1});
}

BOOST_AUTO_TEST_CASE(empty_loops_and_cores_work) {
  const auto none = stats()(DeviceArray<int>({0, 3}), 1);
  BOOST_TEST(none[0].device_array().shape() == Shape({0, 3}));
  BOOST_TEST(none[1].device_array().shape() == Shape({0}));
  CHECK_SAME(stats()(DeviceArray<int>({2, 0}), 1)[1].to_vector<double>(), {0, 0});
}

BOOST_AUTO_TEST_CASE(an_exact_variant_comes_before_a_safe_one) {
  BOOST_TEST(variant_for<std::uint8_t>(255) == DType::of<std::uint8_t>());
  BOOST_TEST(variant_for<int>(2) == DType::of<int>());
  BOOST_TEST(variant_for<float>(2) == DType::of<float>());
  BOOST_TEST(variant_for<float>(2.5) == DType::of<float>());
  CHECK_THROWS(TypeError, variant_for<double>(1), "no matching signature", "float64", "(int32, int32)");
  CHECK_THROWS(TypeError, variant_for<int>(2.5), "no matching signature");
  CHECK_THROWS(TypeError, variant_for<int>(1LL << 40), "no matching signature");
  CHECK_THROWS(TypeError, variant_for<float>(simcu::Scalar::typed(2.0)), "no matching signature");
}

BOOST_AUTO_TEST_CASE(inputs_are_cast_safely) {
  BOOST_TEST(variant_for<std::uint8_t>(256) == DType::of<float>());
  BOOST_TEST(variant_for<short>(simcu::Scalar::typed(1)) == DType::of<int>());
  CHECK_SAME(stats()(to_device(std::vector<short>{-1, 2}), 0.5)[0].to_vector<float>(), {1, -0.5});
}

BOOST_AUTO_TEST_CASE(given_outputs_are_filled_and_returned) {
  const DeviceArray<int> scaled({2, 2});
  std::vector<double> totals(2);
  const auto results = stats()(numbered({2, 2}), 2, scaled.transpose(), totals);
  BOOST_TEST(results[0].device_array().data() == scaled.data());
  BOOST_TEST(results[1].host_array().data() == totals.data());
  CHECK_SAME(scaled.to_vector(), {2, 6, 0, 4});
  CHECK_SAME(totals, {1, 5});

  Ints woven(4);
  digits().call({Ints{1, 2}, 5}, {host_array(woven.data(), {2}, {8}), host_array(&woven[1], {2}, {8})});
  CHECK_SAME(woven, {15, -1, 25, -2});
}

BOOST_AUTO_TEST_CASE(bad_outputs_are_refused) {
  const auto a = numbered({4});
  const auto good = numbered({4});
  Ints host(5, 9);
  const Ints read_only(4);
  CHECK_THROWS(ValueError, digits()(a, 1, good, numbered({1, 4})), "output shape mismatch", "'d'");
  CHECK_THROWS(TypeError, digits()(a, 1, good, DeviceArray<float>({4})), "incompatible dtype");
  CHECK_THROWS(TypeError, digits()(a, 1, good, 3), "need an array");
  CHECK_THROWS(ValueError, digits()(a, 1, good, read_only), "read-only");
  CHECK_THROWS(ValueError, digits()(a, 1, good, a.as_read_only()), "read-only");
  CHECK_THROWS(ValueError, digits().call({a, 1}, {good, good}), "overlap");
  CHECK_THROWS(ValueError, digits()(a, 1, host_array(host.data(), {4}, {4}), host_array(&host[1], {4}, {4})),
               "overlap");
  CHECK_THROWS(ValueError, digits()(a, 1, good, host_array(host.data(), {4}, {0})), "overlap");
  CHECK_SAME(good.to_vector(), counting(4));
  CHECK_SAME(host, Ints(5, 9));
}

BOOST_AUTO_TEST_CASE(an_output_may_be_an_input) {
  const auto a = numbered({4});
  digits()(a, 1, a, DeviceArray<int>({4}));
  CHECK_SAME(a.to_vector(), {1, 11, 21, 31});
  stats()(a, 1, a, DeviceArray<double>(Shape()));
  CHECK_SAME(a.to_vector(), {31, 21, 11, 1});
  digits()(a.slice(0, 0, 3), 0, DeviceArray<int>({3}), a.slice(0, 1, 4));
  CHECK_SAME(a.to_vector(), {31, -31, -21, -11});
}

BOOST_AUTO_TEST_CASE(fields_of_packed_records_work) {
  const DType packed = DType::packed_record({{"tag", DType::of<std::int8_t>()}, {"value", DType::of<int>()}});
  const simcu::Array values = simcu::Array(packed, {3}).field("value");
  values.assign(numbered({3}));
  digits()(values, 4, values, DeviceArray<int>({3}));
  CHECK_SAME(values.copy_to_host().to_vector<int>(), {4, 14, 24});
}

BOOST_AUTO_TEST_CASE(streams_are_ordered_and_inherited) {
  const simcu::Stream first(simcu::StreamKind::NonBlocking);
  const simcu::Stream second(simcu::StreamKind::NonBlocking);
  const auto a = digits().call({Ints{1, 2}, to_device(Ints{0})}, {}, first)[0];
  const auto b = digits().call({Ints{3, 4}, to_device(Ints{0})}, {}, second)[1];
  const auto both = digits()(a, b)[0];
  BOOST_TEST((both.device_array().stream() == first));
  CHECK_SAME(both.to_vector<int>(), {97, 196});
}

BOOST_AUTO_TEST_SUITE_END()
