// An array's allocation and metadata.
#include <algorithm>
#include <ostream>
#include <simcu/device_array.hpp>

#include "api/backend/text.hpp"
#include "api/src/backends.hpp"
#include "api/src/layout.hpp"

namespace simcu {

using detail::concat;

namespace {

detail::MemoryKind kind_of(Memory memory) {
  if (memory == Memory::Mapped) return detail::MemoryKind::Pinned;
  return memory == Memory::Managed ? detail::MemoryKind::Managed : detail::MemoryKind::Device;
}

}  // namespace

std::string DType::name() const {
  switch (kind_) {
    case Kind::Bool:
      return "bool";
    case Kind::Int:
      return concat("int", 8 * itemsize_);
    case Kind::UInt:
      return concat("uint", 8 * itemsize_);
    case Kind::Float:
      return concat("float", 8 * itemsize_);
    case Kind::Bytes:
      break;
  }
  return concat("bytes", itemsize_);
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << '(' << detail::join(shape) << ')'; }

Array::Array(DType dtype, Shape shape, Memory memory, std::optional<Stream> stream)
    : dtype_(dtype),
      shape_(std::move(shape)),
      strides_(detail::row_major_strides(shape_, dtype, "allocate")),
      memory_(memory),
      device_(stream ? stream->device() : current_device()) {
  if (stream && stream->handle() != 0) stream_ = std::move(stream);
  const std::size_t bytes = nbytes();
  if (bytes == 0) return;
  const detail::MemoryKind kind = kind_of(memory);
  try {
    data_ = detail::backend().allocate(device_, bytes, kind);
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(concat(error.what(), ", for shape ", shape_, " of ", dtype.name()));
  }
  allocation_.reset(
      data_, [device = device_, bytes, kind](void* owned) { detail::backend().release(device, owned, bytes, kind); });
}

std::int64_t Array::shape(int axis) const { return shape_[detail::axis_index(shape_, axis, "shape")]; }

std::size_t Array::size() const {
  std::size_t count = 1;
  for (const std::int64_t length : shape_) count *= static_cast<std::size_t>(length);
  return count;
}

bool Array::is_c_contiguous() const {
  if (size() == 0) return true;
  auto expected = static_cast<std::int64_t>(dtype_.itemsize());
  for (std::size_t axis = shape_.size(); axis-- > 0; expected *= shape_[axis]) {
    if (shape_[axis] != 1 && strides_[axis] != expected) return false;
  }
  return true;
}

bool Array::is_f_contiguous() const { return transpose().is_c_contiguous(); }

Stream Array::stream() const { return stream_ ? *stream_ : Stream::default_stream(device_); }

namespace detail {

void throw_length_too_large(std::uint64_t value) {
  throw ValueError(concat("length ", value, " overflows; the largest is ", INT64_MAX));
}

void require_dtype(const Array& array, DType dtype, const char* operation) {
  if (array.dtype() != dtype) {
    throw TypeError(concat(operation, ": incompatible dtype: got ", array.dtype().name(), ", need ", dtype.name()));
  }
}

void require_rank(const Array& array, int rank, const char* operation) {
  if (array.ndim() != rank) {
    throw TypeError(concat(operation, ": an array of shape ", array.shape(), " cannot be a View of rank ", rank));
  }
}

void require_contiguous(const Array& array, const char* operation) {
  if (!array.is_c_contiguous() && !array.is_f_contiguous()) {
    throw ValueError(
        concat(operation, ": non-contiguous buffer, of shape ", array.shape(), " and strides ", array.strides()));
  }
}

}  // namespace detail
}  // namespace simcu
