// The host draws in a mapped image, and a kernel turns it gray, with no copy in between.
#include <simcu/simcu.hpp>

__global__ void to_gray(const uchar3* colour, simcu::View<std::uint8_t, 3> gray) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (y >= gray.shape(0) || x >= gray.shape(1)) return;
  const uchar3 pixel = colour[y * gray.shape(1) + x];
  gray(y, x, 0) = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) / 256;
}

int main() {
  const simcu::Image colour(40, 30, simcu::PixelFormat::Rgb8);
  static_cast<uchar3*>(colour.data())[0] = {255, 0, 0};
  colour.set_pixel(29, 39, {255, 255, 255});

  const simcu::Image gray(colour.width(), colour.height(), simcu::PixelFormat::Gray8);
  simcu::launch(to_gray, {{3, 2}, {16, 16}}, colour, gray);
  std::cout << gray << ": red is " << gray.at(0, 0, 0) << ", white is " << gray.at(-1, -1, 0) << '\n';
}
