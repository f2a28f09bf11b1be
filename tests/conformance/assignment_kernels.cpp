// The kernels beneath assignment, on every width, alignment and rank.
#include <cstring>

#include "tests/conformance/support.hpp"

using conformance::counting;
using simcu::Array;
using simcu::DType;
using simcu::Layout;
using simcu::Slice;
using Bytes = std::vector<std::uint8_t>;

BOOST_AUTO_TEST_SUITE(assignment_kernels)

BOOST_AUTO_TEST_CASE(elements_of_any_size_and_alignment_are_filled_and_copied) {
  for (const std::size_t size : {1U, 2U, 3U, 4U, 8U, 12U, 16U, 48U, 1500U}) {
    for (const std::size_t offset : {0U, 1U, 4U}) {
      const DType dtype(DType::Kind::String, size);
      const Bytes value = counting<std::uint8_t>(size, 1);
      Bytes expected(offset + 6 * size);
      const auto memory = simcu::to_device(expected);
      const Array all = memory.as_strided(Layout(dtype, 6), static_cast<std::int64_t>(offset));
      all[Slice(0, 3, 2)].fill(simcu::Scalar(dtype, value.data()));
      all[Slice(5, 2, -1)].assign(all[Slice(0, 3)]);
      for (const std::size_t at : {0U, 2U, 3U, 5U}) std::memcpy(&expected[offset + at * size], value.data(), size);
      CHECK_SAME(memory.to_vector(), expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(misaligned_fields_are_cast_both_ways) {
  const DType packed = DType::packed_record({{"tag", DType::of<char>()}, {"value", DType::of<double>()}});
  const Array values = Array(packed, 3).field("value");
  values.assign(simcu::to_device(std::vector<int>{-1, 2, 300}));
  CHECK_SAME(simcu::DeviceArray<short>(values.astype(DType::of<short>())).to_vector(), {-1, 2, 300});
}

BOOST_AUTO_TEST_CASE(casts_go_through_every_numeric_dtype) {
  const auto source = simcu::to_device(std::vector<int>{0, 1, 100});
  const std::vector<std::string> names = {"int8",   "int16",   "int32",   "int64",   "uint8",     "uint16",    "uint32",
                                          "uint64", "float16", "float32", "float64", "complex64", "complex128"};
  for (const std::string& first : names) {
    for (const std::string& second : names) {
      const Array cast = source.astype(DType::parse(first)).astype(DType::parse(second));
      CHECK_SAME(simcu::DeviceArray<int>(cast.astype(DType::of<int>())).to_vector(), {0, 1, 100});
    }
  }
  CHECK_SAME(source.astype<bool>().astype<int>().to_vector(), {0, 1, 1});
  CHECK_SAME(simcu::to_device(std::vector<float>{-1.9F, 2.9F}).astype<int>().to_vector(), {-1, 2});
}

BOOST_AUTO_TEST_CASE(many_axes_that_do_not_merge) {
  const auto cube = simcu::to_device(counting(128)).reshape({2, 2, 2, 2, 2, 2, 2});
  CHECK_SAME(cube.transpose().copy().to_vector(), conformance::tabulate(128, [](int index) {
               int reversed = 0;
               for (int bit = 0; bit < 7; ++bit) reversed |= (index >> bit & 1) << (6 - bit);
               return reversed;
             }));
}

BOOST_AUTO_TEST_CASE(unwritten_padding_is_copied_silently) {
  const DType padded = DType::aligned_record({{"tag", DType::of<char>()}, {"value", DType::of<int>()}});
  const Array records(padded, 4);
  records.field("value").fill(7);
  CHECK_SAME(simcu::DeviceArray<int>(records[Slice({}, {}, -2)].copy().field("value")).to_vector(), {7, 7});
}

BOOST_AUTO_TEST_SUITE_END()
