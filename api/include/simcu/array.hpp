#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <simcu/dtype.hpp>
#include <simcu/shape.hpp>
#include <simcu/stream.hpp>

namespace simcu {

/// Where an array lives. Kernels can use all three.
enum class Memory : char {
  Device,   ///< Out of the host's reach.
  Mapped,   ///< Page-locked host memory.
  Managed,  ///< Moves between host and device on demand.
};

/// A strided array whose element type is a run-time value. Copies and views of an Array share its memory,
/// which lives as long as any of them, and as long as work already issued uses it.
///
/// An array may be bound to a stream: operations use that one when they are given none, and views inherit it.
class Array {
 public:
  /// Allocates a row-major array, uninitialised, on the stream's device or else the current one.
  Array(DType dtype, Shape shape, Memory memory = Memory::Device, std::optional<Stream> stream = std::nullopt);

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::int64_t shape(int axis) const;
  /// In bytes.
  [[nodiscard]] const Shape& strides() const { return strides_; }
  [[nodiscard]] int ndim() const { return static_cast<int>(shape_.size()); }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t nbytes() const { return size() * dtype_.itemsize(); }
  /// The first element; null if there is none. The host may use it only if `is_host_accessible()`.
  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] Memory memory() const { return memory_; }
  [[nodiscard]] bool is_host_accessible() const { return memory_ != Memory::Device; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] bool is_c_contiguous() const;
  [[nodiscard]] bool is_f_contiguous() const;
  [[nodiscard]] bool is_bound() const { return stream_.has_value(); }
  /// The bound stream, else the default stream of the array's device.
  [[nodiscard]] Stream stream() const;

  /// One length may be -1, which stands for the rest. Throws NotSupported where a view cannot do it.
  [[nodiscard]] Array reshape(const Shape& shape) const;
  /// Reverses the axes, or puts them in the order `axes`.
  [[nodiscard]] Array transpose() const;
  [[nodiscard]] Array transpose(const Shape& axes) const;
  /// Keeps positions `begin` up to `end` of one axis.
  [[nodiscard]] Array slice(int axis, std::int64_t begin, std::int64_t end) const;
  /// The same view, bound to `stream`; the default stream unbinds it.
  [[nodiscard]] Array bind(const Stream& stream) const;

  /// Copies `count` row-major elements from or to the host. With no `stream` the copy is complete on return.
  /// With one it is queued there, and the caller waits for it before touching pinned memory again.
  void copy_to_device(const void* source, std::size_t count, const std::optional<Stream>& stream) const;
  void copy_to_host(void* target, std::size_t count, const std::optional<Stream>& stream) const;
  /// Queues a copy from another array, on `stream`, else on the first bound one of this array and `source`.
  void copy_to_device(const Array& source, const std::optional<Stream>& stream = std::nullopt) const;

 private:
  DType dtype_;
  Shape shape_;
  Shape strides_;
  Memory memory_;
  int device_;
  std::optional<Stream> stream_;
  std::shared_ptr<void> allocation_;
  void* data_ = nullptr;
};

}  // namespace simcu
