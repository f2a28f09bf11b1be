// Images in each pixel format.
#include <sstream>

#include "tests/conformance/support.hpp"

using namespace conformance;
using namespace simcu;

namespace {

constexpr Memory kMemories[] = {Memory::Mapped, Memory::Managed, Memory::Device};

__global__ void paint(uchar3* pixels) { pixels[threadIdx.x] = make_uchar3(threadIdx.x, 100, 200); }

__global__ void mean_of_channels(View<const std::uint8_t, 3> colour, float* gray) {
  const unsigned y = threadIdx.y;
  const unsigned x = threadIdx.x;
  gray[y * blockDim.x + x] = static_cast<float>(colour(y, x, 0) + colour(y, x, 1) + colour(y, x, 2)) / 2;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(images)

BOOST_AUTO_TEST_CASE(every_format_has_its_shape_and_dtype) {
  const struct {
    std::vector<std::string> names;
    int channels;
    int bits;
    const char* dtype;
    Shape shape;
  } families[] = {
      {{"rgb8", "bgr8"}, 3, 24, "uint8", {4, 6, 3}},
      {{"rgba8", "bgra8"}, 4, 32, "uint8", {4, 6, 4}},
      {{"rgb32f", "bgr32f"}, 3, 96, "float32", {4, 6, 3}},
      {{"rgba32f", "bgra32f"}, 4, 128, "float32", {4, 6, 4}},
      {{"gray8", "bayer-bggr", "bayer-gbrg", "bayer-grbg", "bayer-rggb"}, 1, 8, "uint8", {4, 6, 1}},
      {{"gray32f"}, 1, 32, "float32", {4, 6, 1}},
      {{"yuyv", "yvyu", "uyvy"}, 3, 16, "uint8", {4, 6, 2}},
      {{"i420", "yv12", "nv12"}, 3, 12, "uint8", {6, 6, 1}},
  };
  for (const auto& family : families) {
    for (const std::string& name : family.names) {
      for (const Memory memory : kMemories) {
        BOOST_TEST_INFO_SCOPE(name);
        const Image image(6, 4, parse_pixel_format(name), memory);
        const std::size_t bytes = 6 * 4 * family.bits / 8;
        BOOST_CHECK_EQUAL(to_string(image.format()), name);
        BOOST_CHECK_EQUAL(image.channels(), family.channels);
        BOOST_CHECK_EQUAL(image.bits_per_pixel(), family.bits);
        BOOST_CHECK_EQUAL(image.dtype().name(), family.dtype);
        BOOST_CHECK_EQUAL(image.shape(), family.shape);
        BOOST_CHECK_EQUAL(image.nbytes(), bytes);
        BOOST_CHECK_EQUAL(image.array().alloc_size(), bytes);
        BOOST_CHECK_EQUAL(image.is_mapped(), memory != Memory::Device);
        if (image.is_mapped()) CHECK_SAME(Buffer(image).to_vector(), std::vector<std::uint8_t>(bytes));
        image.set(-1, -1, -1, 7);
        BOOST_CHECK_EQUAL(image.at(family.shape[0] - 1, 5, family.shape[2] - 1), 7);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(formats_have_aliases_and_any_letter_case) {
  BOOST_CHECK_EQUAL(parse_pixel_format("RGB32"), PixelFormat::Rgb32f);
  BOOST_CHECK_EQUAL(parse_pixel_format("rgba32"), PixelFormat::Rgba32f);
  BOOST_CHECK_EQUAL(parse_pixel_format("grey8"), PixelFormat::Gray8);
  BOOST_CHECK_EQUAL(parse_pixel_format("Grey32F"), PixelFormat::Gray32f);
  BOOST_CHECK_EQUAL(parse_pixel_format("YUY2"), PixelFormat::Yuyv);
  BOOST_CHECK_EQUAL(parse_pixel_format("Bayer-GRBG"), PixelFormat::BayerGrbg);
  CHECK_THROWS(ValueError, parse_pixel_format("rgb16"), "invalid image format", "rgb16", "nv12");
  CHECK_THROWS(ValueError, Image(2, 2, static_cast<PixelFormat>(99)), "invalid image format");
}

BOOST_AUTO_TEST_CASE(bad_dimensions_and_timestamps) {
  CHECK_THROWS(ValueError, Image(0, 2), "invalid width/height");
  CHECK_THROWS(ValueError, Image(2, -2), "invalid width/height");
  CHECK_THROWS(ValueError, Image(3, 2, PixelFormat::Uyvy), "invalid width/height", "even width");
  CHECK_THROWS(ValueError, Image(3, 2, PixelFormat::I420), "invalid width/height", "even width");
  CHECK_THROWS(ValueError, Image(2, 3, PixelFormat::Nv12), "invalid width/height", "even height");
  CHECK_THROWS(ValueError, Image(INT64_MAX - 1, INT64_MAX - 1, PixelFormat::Nv12));
  CHECK_THROWS(ValueError, Image(INT64_MAX, INT64_MAX));
  CHECK_THROWS(ValueError, Image(2, 2, PixelFormat::Rgb8, Memory::Mapped, -1), "invalid timestamp");
  Image image(2, 3, PixelFormat::Yuyv, Memory::Mapped, 5);
  CHECK_THROWS(ValueError, image.set_timestamp(-1), "invalid timestamp");
  BOOST_TEST(image.timestamp() == 5);
  image.set_timestamp(6);
  BOOST_TEST(image.timestamp() == 6);
}

BOOST_AUTO_TEST_CASE(like_takes_the_dimensions_and_the_format) {
  const Image first(6, 4, PixelFormat::Nv12, Memory::Device, 9);
  const Image second = Image::like(first);
  std::ostringstream text;
  text << first << ' ' << second << ' ' << Image(1, 2);
  BOOST_TEST(text.str() == "Image(6x4, nv12, device-only) Image(6x4, nv12, mapped) Image(1x2, rgb8, mapped)");
  BOOST_TEST(second.timestamp() == 0);
  BOOST_TEST(second.data() != first.data());
}

BOOST_AUTO_TEST_CASE(pixels_are_indexed_by_row_and_column_or_flat) {
  for (const Memory memory : kMemories) {
    const Image image(3, 2, PixelFormat::Rgb8, memory);
    Buffer(image).copy_from_host(counting<std::uint8_t>(18));
    CHECK_SAME(image.pixel(1, 0), {9, 10, 11});
    CHECK_SAME(image.pixel(-2), {12, 13, 14});
    image.set_pixel(0, -1, {255, 0, 1});
    image.set_pixel(3, {4, 5, 6});
    CHECK_THROWS(IndexError, (void)image.pixel(2, 0));
    CHECK_THROWS(IndexError, (void)image.pixel(6));
    CHECK_THROWS(IndexError, (void)image.at(0, -4, 0));
    CHECK_THROWS(IndexError, image.set(0, 0, 3, 1));
    CHECK_THROWS(TypeError, image.set_pixel(2, {1, 2}), "3 values");
    CHECK_THROWS(ValueError, image.set_pixel(2, {1, 2, 256}), "256", "uint8");
    CHECK_THROWS(ValueError, image.set(0, 2, 0, -1), "uint8");
    CHECK_SAME(Buffer(image).to_vector(6, 6), {255, 0, 1, 4, 5, 6});
  }
}

BOOST_AUTO_TEST_CASE(kernels_take_images_as_pointers_and_views) {
  for (const Memory memory : kMemories) {
    const Image colour(3, 2, PixelFormat::Rgb8, memory);
    const Image gray(3, 2, PixelFormat::Gray32f, memory);
    launch(paint, {1, 6}, colour);
    launch(mean_of_channels, {1, {3, 2}}, colour, gray);
    CHECK_SAME(gray.pixel(1, 2), {152.5});
    CHECK_THROWS(TypeError, launch(mean_of_channels, {1, 1}, gray, gray), "float32");
    CHECK_THROWS(TypeError, launch(mean_of_channels, {1, 1}, colour, colour), "float32");
  }
}

BOOST_AUTO_TEST_CASE(an_image_is_an_array) {
  const Image mapped(2, 2, PixelFormat::Gray32f);
  BOOST_TEST(static_cast<const float*>(mapped.data())[3] == 0);
  static_cast<float*>(mapped.data())[1] = 0.5F;
  BOOST_TEST(mapped.array().as_host().data() == mapped.data());
  const Image on_device = Image::like(mapped, Memory::Device);
  on_device.array().copy_to_device(mapped);
  on_device.array()[1].copy_to_device(mapped.array()[0]);
  CHECK_SAME(on_device.array().copy_to_host().to_vector<float>(), {0, 0.5F, 0, 0.5F});
  CHECK_THROWS(ValueError, (void)on_device.array().as_host(), "cannot be implicitly transferred to the host");
}

BOOST_AUTO_TEST_SUITE_END()
