// Finds the edges in an image with a tiled Sobel filter, half of it in each of two streams.
// usage: simcu-filter [--no-barrier] [--no-wait] OUTPUT.png [INPUT]
// The two options each plant a bug, for the simulator to find.
#include <cstring>
#include <filesystem>
#include <iostream>
#include <simcu/simcu.hpp>

#include "image.hpp"

namespace {

constexpr int kTile = 16;

struct Bugs {
  bool no_barrier = false;
  bool no_wait = false;
};

/// `at(dx, dy)` gives a neighbour.
template <class At>
__host__ __device__ Pixel edge_strength(At at) {
  Pixel result = at(0, 0);
  for (int c = 0; c < 3; ++c) {
    int across = 0;
    int down = 0;
    for (int i = -1; i <= 1; ++i) {
      const int weight = i == 0 ? 2 : 1;
      across += weight * (at(1, i).channels[c] - at(-1, i).channels[c]);
      down += weight * (at(i, 1).channels[c] - at(i, -1).channels[c]);
    }
    result.channels[c] = static_cast<std::uint8_t>(min((abs(across) + abs(down)) / 2, 255));
  }
  return result;
}

__host__ __device__ int clamp_index(int index, std::int64_t length) {
  return max(0, min(index, static_cast<int>(length) - 1));
}

/// `out` is the band of rows that starts at `top`.
__global__ void find_edges(simcu::View<const Pixel, 2> in, simcu::View<Pixel, 2> out, int top, Bugs bugs) {
  __shared__ Pixel tile[kTile + 2][kTile + 2];
  const int tx = static_cast<int>(threadIdx.x);
  const int ty = static_cast<int>(threadIdx.y);
  const int x0 = static_cast<int>(blockIdx.x) * kTile;
  const int y0 = static_cast<int>(blockIdx.y) * kTile;
  for (int y = ty; y < kTile + 2; y += kTile) {
    for (int x = tx; x < kTile + 2; x += kTile) {
      tile[y][x] = in(clamp_index(top + y0 + y - 1, in.shape(0)), clamp_index(x0 + x - 1, in.shape(1)));
    }
  }
  if (!bugs.no_barrier) __syncthreads();
  if (y0 + ty < out.shape(0) && x0 + tx < out.shape(1)) {
    out(y0 + ty, x0 + tx) = edge_strength([&](int dx, int dy) { return tile[ty + 1 + dy][tx + 1 + dx]; });
  }
}

Image filter_on_device(const Image& image, Bugs bugs) {
  const simcu::Stream streams[2];
  const simcu::DeviceArray<Pixel> in({image.height, image.width});
  const simcu::DeviceArray<Pixel> out({image.height, image.width});
  in.copy_to_device(image.pixels, streams[0]);
  const simcu::Event uploaded;
  uploaded.record(streams[0]);
  if (!bugs.no_wait) streams[1].wait(uploaded);

  const int tops[] = {0, image.height / 2, image.height};
  for (int half = 0; half < 2; ++half) {
    const int rows = tops[half + 1] - tops[half];
    if (rows == 0) continue;
    const simcu::Dim3 grid((image.width + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
    simcu::launch(find_edges, {grid, {kTile, kTile}, streams[half]}, in, out.slice(0, tops[half], tops[half + 1]),
                  tops[half], bugs);
  }
  simcu::synchronize();
  return {image.width, image.height, out.to_vector()};
}

std::size_t count_differences_from_host(const Image& image, const Image& filtered) {
  std::size_t differences = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Pixel expected = edge_strength([&](int dx, int dy) {
        return image.pixels[clamp_index(y + dy, image.height) * image.width + clamp_index(x + dx, image.width)];
      });
      differences += std::memcmp(expected.channels, filtered.pixels[y * image.width + x].channels, sizeof(Pixel)) != 0;
    }
  }
  return differences;
}

int run(const std::vector<std::string>& arguments) {
  Bugs bugs;
  std::vector<std::string> files;
  for (const std::string& argument : arguments) {
    if (argument == "--no-barrier") {
      bugs.no_barrier = true;
    } else if (argument == "--no-wait") {
      bugs.no_wait = true;
    } else {
      files.push_back(argument);
    }
  }
  if (files.empty() || files.size() > 2)
    throw std::runtime_error("usage: simcu-filter [--no-barrier] [--no-wait] OUTPUT.png [INPUT]");
  if (std::error_code ignored; files.size() == 2 && std::filesystem::equivalent(files[0], files[1], ignored)) {
    throw std::runtime_error(files[0] + " is both the input and the output");
  }
  const Image image = files.size() == 2 ? read_image(files[1]) : generate_image();
  const Image filtered = filter_on_device(image, bugs);
  const std::size_t differences = count_differences_from_host(image, filtered);
  write_png(filtered, files[0]);
  std::cout << "Filtered " << image.width << " x " << image.height << " pixels on the " << simcu::backend_name()
            << " backend; " << differences << " differ from the host's result. Wrote " << files[0] << '\n';
  return differences == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "simcu-filter: " << error.what() << '\n';
    return 2;
  }
}
