#pragma once

#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <simcu/array.hpp>
#include <simcu/view.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace simcu {
namespace detail {

void require_dtype(const Array& array, DType dtype, const char* operation);
void require_rank(const Array& array, int rank, const char* operation);
void require_contiguous(const Array& array, const char* operation);

/// The element type of a contiguous host container; no type for anything else.
template <class Host>
using HostElement =
    std::enable_if_t<!std::is_base_of_v<Array, std::decay_t<Host>>,
                     std::remove_cv_t<std::remove_pointer_t<decltype(std::data(std::declval<Host&>()))>>>;

}  // namespace detail

/// An Array of `T`.
template <class T>
class DeviceArray : public Array {
  static_assert(std::is_trivially_copyable_v<T>, "a DeviceArray's elements are copied as bytes");

  template <class Host>
  using IfHostOfT = std::enable_if_t<std::is_same_v<detail::HostElement<Host>, T>, int>;
  // Without these overloads `DeviceArray<T> a({n})` could also mean a copy of `DeviceArray<T>{n}`.
  using Lengths = std::initializer_list<detail::Integer>;

 public:
  using value_type = T;

  /// An empty array, of shape (0).
  DeviceArray() : DeviceArray(Shape(0)) {}
  explicit DeviceArray(Shape shape, Memory memory = Memory::Device) : Array(DType::of<T>(), std::move(shape), memory) {}
  explicit DeviceArray(Lengths shape) : DeviceArray(Shape(shape)) {}
  DeviceArray(Shape shape, const Stream& stream) : DeviceArray(std::move(shape), Memory::Device, stream) {}
  DeviceArray(Shape shape, Memory memory, const Stream& stream)
      : Array(DType::of<T>(), std::move(shape), memory, stream) {}
  /// Shares `array`'s memory. Throws TypeError unless it holds `T`.
  explicit DeviceArray(Array array) : Array(std::move(array)) {
    detail::require_dtype(*this, DType::of<T>(), "DeviceArray");
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(Array::data()); }

  /// For a kernel argument built by hand; `launch` does this itself.
  template <int N>
  [[nodiscard]] View<T, N> as_view() const {
    detail::require_rank(*this, N, "as_view");
    return {data(), N ? &*shape().begin() : nullptr, N ? &*strides().begin() : nullptr};
  }

  [[nodiscard]] DeviceArray reshape(const Shape& shape) const { return DeviceArray(Array::reshape(shape)); }
  [[nodiscard]] DeviceArray transpose() const { return DeviceArray(Array::transpose()); }
  [[nodiscard]] DeviceArray transpose(const Shape& axes) const { return DeviceArray(Array::transpose(axes)); }
  [[nodiscard]] DeviceArray slice(int axis, std::int64_t begin, std::int64_t end) const {
    return DeviceArray(Array::slice(axis, begin, end));
  }
  [[nodiscard]] DeviceArray bind(const Stream& stream) const { return DeviceArray(Array::bind(stream)); }

  using Array::copy_to_device;
  using Array::copy_to_host;
  /// As Array's, for a contiguous host container such as a vector.
  template <class Host, IfHostOfT<const Host> = 0>
  void copy_to_device(const Host& source, const std::optional<Stream>& stream = std::nullopt) const {
    Array::copy_to_device(std::data(source), std::size(source), stream);
  }
  template <class Host, IfHostOfT<Host> = 0>
  void copy_to_host(Host& target, const std::optional<Stream>& stream = std::nullopt) const {
    Array::copy_to_host(std::data(target), std::size(target), stream);
  }

  /// Copies on the array's stream, and waits. Row-major whatever the strides.
  [[nodiscard]] std::vector<T> to_vector() const {
    if constexpr (std::is_same_v<T, bool>) {
      auto flags = std::make_unique<bool[]>(size());
      Array::copy_to_host(flags.get(), size(), std::nullopt);
      return std::vector<bool>(flags.get(), flags.get() + size());
    } else {
      std::vector<T> values(size());
      copy_to_host(values);
      return values;
    }
  }
};

/// A new 1-D array holding a copy of a contiguous host container. With a `stream`, the copy is queued there
/// and the array is bound to it.
template <class Host, class T = detail::HostElement<const Host>>
DeviceArray<T> to_device(const Host& host, const std::optional<Stream>& stream = std::nullopt) {
  DeviceArray<T> array(Array(DType::of<T>(), std::size(host), Memory::Device, stream));
  array.copy_to_device(host, stream);
  return array;
}

inline DeviceArray<bool> to_device(const std::vector<bool>& host, const std::optional<Stream>& stream = std::nullopt) {
  DeviceArray<bool> array(Array(DType::of<bool>(), host.size(), Memory::Device, stream));
  const std::vector<unsigned char> bytes(host.begin(), host.end());
  array.copy_to_device(bytes.data(), bytes.size(), stream);
  return array;
}

}  // namespace simcu
