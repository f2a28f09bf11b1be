#include "image.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cmath>
#include <complex>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace {

constexpr long kMostPixels = 50'000'000;
constexpr int kChannels = sizeof(Pixel);

Pixel colour_at(std::complex<double> point) {
  constexpr int kSteps = 200;
  int step = 0;
  for (std::complex<double> z; step < kSteps && std::norm(z) < 4; ++step) z = z * z + point;
  auto wave = [step](double phase) { return static_cast<std::uint8_t>(127.5 + 127.5 * std::cos(0.35 * step + phase)); };
  return step == kSteps ? Pixel{{0, 0, 0, 255}} : Pixel{{wave(0), wave(1), wave(2), 255}};
}

}  // namespace

Image read_image(const std::string& path) {
  Image image;
  if (stbi_info(path.c_str(), &image.width, &image.height, nullptr) && long{image.width} * image.height > kMostPixels) {
    throw std::runtime_error(path + " has " + std::to_string(long{image.width} * image.height) +
                             " pixels; the limit is " + std::to_string(kMostPixels));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(path.c_str(), &image.width, &image.height, nullptr, kChannels), stbi_image_free);
  if (!bytes) throw std::runtime_error("cannot read " + path + " as a PNG or a JPEG: " + stbi_failure_reason());
  image.pixels.resize(static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height));
  std::memcpy(image.pixels.data(), bytes.get(), image.pixels.size() * sizeof(Pixel));
  return image;
}

void write_png(const Image& image, const std::string& path) {
  if (!stbi_write_png(path.c_str(), image.width, image.height, kChannels, image.pixels.data(),
                      image.width * kChannels)) {
    throw std::runtime_error("cannot write " + path);
  }
}

Image generate_image() {
  Image image{800, 600, {}};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) image.pixels.push_back(colour_at({-2.2 + x / 250.0, -1.2 + y / 250.0}));
  }
  return image;
}
