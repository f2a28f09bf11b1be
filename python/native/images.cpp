#include <simcu/image.hpp>

#include "python/native/binding.hpp"
#include "python/native/calls.hpp"

namespace simcu::python {
namespace {

// A key is a flat position, a row and a column, or those and a channel.
Image::Pixel read(const Image& image, const Integers& key) {
  if (key.size() == 3) return {image.at(key[0], key[1], key[2])};
  return key.size() == 2 ? image.pixel(key[0], key[1]) : image.pixel(key.at(0));
}

void write(const Image& image, const Integers& key, const Image::Pixel& values) {
  if (key.size() == 3) return image.set(key[0], key[1], key[2], values.at(0));
  key.size() == 2 ? image.set_pixel(key[0], key[1], values) : image.set_pixel(key.at(0), values);
}

}  // namespace

void bind_images(nb::module_& module) {
  nb::class_<Image>(module, "Image")
      .def_static("create",
                  [](std::int64_t width, std::int64_t height, const std::string& format, const std::string& memory,
                     std::int64_t timestamp) {
                    return queueing(
                        [&] { return Image(width, height, parse_pixel_format(format), memory_of(memory), timestamp); });
                  })
      .def_prop_ro("width", &Image::width)
      .def_prop_ro("height", &Image::height)
      .def_prop_ro("channels", &Image::channels)
      .def_prop_ro("format", [](const Image& self) { return to_string(self.format()); })
      .def_prop_rw("timestamp", &Image::timestamp, &Image::set_timestamp)
      .def("array", [](const Image& self) { return self.array(); })
      .def("read", [](const Image& self, const Integers& key) { return waiting([&] { return read(self, key); }); })
      .def("write", [](const Image& self, const Integers& key, const Image::Pixel& values) {
        waiting([&] { write(self, key, values); });
      });
}

}  // namespace simcu::python
