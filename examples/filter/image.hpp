#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct alignas(4) Pixel {
  std::uint8_t channels[4];  ///< Red, green, blue, alpha.
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;
};

/// Reads a PNG or a JPEG. These throw std::runtime_error.
Image read_image(const std::string& path);
void write_png(const Image& image, const std::string& path);

/// A part of the Mandelbrot set, which has edges at every scale.
Image generate_image();
