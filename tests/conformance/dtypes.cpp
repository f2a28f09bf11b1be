// Element types: their names, their promotion, records and single values.
#include <chrono>
#include <complex>
#include <cstdint>
#include <limits>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::Array;
using simcu::Casting;
using simcu::DeviceArray;
using simcu::DType;
using simcu::Half;
using simcu::Scalar;
using simcu::Shape;

namespace {

struct Particle {
  std::int8_t tag;
  double mass;
  float position[2][3];
};

DType named(const char* name) { return DType::parse(name); }

}  // namespace

template <>
struct simcu::DTypeOf<Particle> {
  static DType get() {
    return DType::record(
        {field("tag", &Particle::tag), field("mass", &Particle::mass), field("position", &Particle::position)},
        sizeof(Particle));
  }
};

BOOST_AUTO_TEST_SUITE(dtypes)

BOOST_AUTO_TEST_CASE(cpp_types_have_numpys_names) {
  BOOST_CHECK_EQUAL(DType::of<bool>().name(), "bool");
  BOOST_CHECK_EQUAL(DType::of<const std::uint16_t>().name(), "uint16");
  BOOST_CHECK_EQUAL(DType::of<Half>().typestr(), "<f2");
  BOOST_CHECK_EQUAL(DType::of<std::complex<double>>().name(), "complex128");
  BOOST_CHECK_EQUAL(DType::of<std::chrono::milliseconds>().name(), "timedelta64[ms]");
  BOOST_CHECK_EQUAL((DType::of<std::chrono::time_point<std::chrono::system_clock, std::chrono::seconds>>().typestr()),
                    "<M8[s]");
}

BOOST_AUTO_TEST_CASE(names_and_type_strings_read_back) {
  for (const char* name :
       {"bool", "int8", "uint64", "float16", "complex64", "datetime64[25s]", "timedelta64[D]", "S5", "U3", "bytes12"}) {
    BOOST_CHECK_EQUAL(named(name).name(), name);
    BOOST_CHECK_EQUAL(DType::parse(named(name).typestr()), named(name));
  }
  BOOST_CHECK_EQUAL(named("U3").itemsize(), 12U);
  BOOST_CHECK_NE(named("datetime64[s]"), named("datetime64[ms]"));
}

BOOST_AUTO_TEST_CASE(objects_and_foreign_byte_orders_are_refused) {
  for (const char* name : {"O", "|O8", ">f4", "float128", "int24", "S0", "datetime64[x]", ""}) {
    CHECK_THROWS(simcu::ValueError, named(name), "Could not map dtype");
  }
}

BOOST_AUTO_TEST_CASE(promotion_is_numpys) {
  auto promoted = [](const char* a, const char* b) { return simcu::promote_types(named(a), named(b)).name(); };
  BOOST_CHECK_EQUAL(promoted("bool", "uint8"), "uint8");
  BOOST_CHECK_EQUAL(promoted("int8", "uint8"), "int16");
  BOOST_CHECK_EQUAL(promoted("int64", "uint64"), "float64");
  BOOST_CHECK_EQUAL(promoted("uint8", "float16"), "float16");
  BOOST_CHECK_EQUAL(promoted("int16", "float16"), "float32");
  BOOST_CHECK_EQUAL(promoted("int32", "complex64"), "complex128");
  CHECK_THROWS(simcu::TypeError, promoted("S3", "int8"), "S3", "int8");
  BOOST_CHECK_EQUAL(simcu::result_type(named("float32"), 2.0), named("float32"));
  BOOST_CHECK_EQUAL(simcu::result_type(named("float32"), Scalar::typed(2.0)), named("float64"));
  BOOST_CHECK_EQUAL(simcu::result_type(named("int8"), 2.F), named("float64"));
}

BOOST_AUTO_TEST_CASE(casting_rules_are_numpys) {
  BOOST_CHECK(can_cast(named("int64"), named("float64")));
  BOOST_CHECK(!can_cast(named("int32"), named("float32")));
  BOOST_CHECK(can_cast(named("float64"), named("float16"), Casting::SameKind));
  BOOST_CHECK(!can_cast(named("int8"), named("uint64"), Casting::SameKind));
  BOOST_CHECK(!can_cast(named("int8"), named("int16"), Casting::No));
  BOOST_CHECK(!can_cast(named("datetime64[s]"), named("int64"), Casting::Unsafe));
}

BOOST_AUTO_TEST_CASE(half_rounds_to_nearest_even) {
  BOOST_CHECK_EQUAL(static_cast<float>(Half(2049)), 2048);
  BOOST_CHECK_EQUAL(static_cast<float>(Half(2051)), 2052);
  BOOST_CHECK_EQUAL(Half(65519).bits(), 0x7bff);
  BOOST_CHECK_EQUAL(Half(65520).bits(), 0x7c00);
  BOOST_CHECK_EQUAL(Half(0x1p-25).bits(), 0);
  BOOST_CHECK_EQUAL(Half(-0x1.1p-25).bits(), 0x8001);
  int changed = 0;
  for (std::uint16_t bits = 0; bits <= 0x7c00; ++bits) {
    if (Half(static_cast<double>(Half::from_bits(bits))).bits() != bits) ++changed;
  }
  BOOST_CHECK_EQUAL(changed, 0);
}

BOOST_AUTO_TEST_CASE(a_plain_number_must_fit_and_a_typed_one_wraps) {
  BOOST_CHECK_EQUAL(Scalar(-2.9).as<int>(), -2);
  BOOST_CHECK_EQUAL(Scalar(UINT64_MAX).as<std::uint64_t>(), UINT64_MAX);
  BOOST_CHECK_EQUAL(Scalar::typed(300).as<std::uint8_t>(), 44);
  CHECK_THROWS(simcu::ValueError, (void)Scalar(300).as<std::uint8_t>(), "300", "uint8");
  CHECK_THROWS(simcu::ValueError, (void)Scalar(std::numeric_limits<double>::quiet_NaN()).as<int>(), "nan", "int32");
  CHECK_THROWS(simcu::TypeError, (void)Scalar(std::complex<float>(1, 2)).as<float>(), "(1,2)", "float32");
}

BOOST_AUTO_TEST_CASE(times_and_strings_are_stored_copied_and_indexed) {
  using std::chrono::seconds;
  const DeviceArray<seconds> times = simcu::to_device(std::vector{seconds(1), seconds(2), seconds(3)});
  times[0] = seconds(9);
  BOOST_CHECK(times[simcu::Slice({}, {}, -1)].to_vector() == (std::vector{seconds(3), seconds(2), seconds(9)}));
  BOOST_CHECK_EQUAL(times.copy().dtype().unit(), "s");
  CHECK_THROWS(simcu::TypeError, (void)times.astype<double>(), "timedelta64[s]", "float64");

  const Array words = simcu::to_device(std::string_view("onetwosix")).view(named("S3"));
  const std::vector<char> backwards =
      words[simcu::Slice({}, {}, -1)].copy().view(DType::of<char>()).to_host().to_vector<char>();
  BOOST_CHECK_EQUAL(std::string(backwards.begin(), backwards.end()), "sixtwoone");
}

BOOST_AUTO_TEST_CASE(an_aligned_record_is_laid_out_as_the_struct) {
  const DType dtype = DType::aligned_record(
      {{"tag", named("int8")}, {"mass", named("float64")}, {"position", named("float32"), 0, {2, 3}}});
  BOOST_CHECK_EQUAL(dtype, DType::of<Particle>());
  BOOST_CHECK_EQUAL(dtype.alignment(), alignof(Particle));
  CHECK_THROWS(simcu::ValueError, DType::packed_record({{"a", dtype}, {"a", dtype}}), "'a'", "repeated");
  CHECK_THROWS(simcu::ValueError, DType::record({{"a", named("int32"), 2}}, 4), "'a'", "past");
}

BOOST_AUTO_TEST_CASE(a_field_is_a_strided_view) {
  const DeviceArray<Particle> particles = simcu::to_device(std::vector<Particle>{{1, 0.5, {}}, {2, 1.5, {}}});
  BOOST_CHECK_EQUAL(particles.field("mass").strides(), Shape(sizeof(Particle)));
  CHECK_SAME(particles.field(&Particle::mass).to_vector(), {0.5, 1.5});
  BOOST_CHECK_EQUAL(particles.field("position").shape(), (Shape{2, 2, 3}));

  particles[1].field("position")(1, 2) = 7;
  particles[0].field("tag") = -3;
  BOOST_CHECK_EQUAL(particles.at(1).position[1][2], 7);
  BOOST_CHECK_EQUAL(particles.at(0).tag, -3);
  CHECK_THROWS(simcu::KeyError, (void)particles.field("charge"), "'charge'");
}

BOOST_AUTO_TEST_CASE(the_fields_of_a_packed_record_nest_and_convert) {
  const DType inner = DType::packed_record({{"flag", named("bool")}, {"value", named("float64")}});
  const Array records =
      simcu::zeros(simcu::Layout(DType::packed_record({{"id", named("int16")}, {"inner", inner}}), 3));
  BOOST_CHECK_EQUAL(records.itemsize(), 11U);
  const Array values = records.field("inner").field("value");
  values.assign(simcu::to_device(counting(3, 4)));
  values[0] = 0.5;
  CHECK_SAME(values.astype(named("float32")).to_host().to_vector<float>(), {0.5, 5, 6});
  CHECK_SAME(records.field("id").to_host().to_vector<std::int16_t>(), {0, 0, 0});
}

BOOST_AUTO_TEST_SUITE_END()
