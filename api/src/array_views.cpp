// Views that share an array's memory.
#include <algorithm>
#include <simcu/array.hpp>
#include <simcu/error.hpp>

#include "api/backend/text.hpp"
#include "api/src/layout.hpp"

namespace simcu {

using detail::concat;

namespace {

/// `wanted` with its -1, if it has one, replaced; nothing if it cannot hold `count` elements.
std::optional<Shape> resolve(Shape wanted, std::int64_t count) {
  std::optional<std::size_t> open_axis;
  std::int64_t known = 1;
  for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
    if (wanted[axis] == -1 && !open_axis) {
      open_axis = axis;
    } else if (wanted[axis] < 0 || __builtin_mul_overflow(known, wanted[axis], &known)) {
      return std::nullopt;
    }
  }
  if (!open_axis) return known == count ? std::optional(wanted) : std::nullopt;
  if (known == 0 || count % known != 0) return std::nullopt;
  wanted[*open_axis] = count / known;
  return wanted;
}

}  // namespace

Array Array::reshape(const Shape& shape) const {
  const std::optional<Shape> resolved = resolve(shape, static_cast<std::int64_t>(size()));
  if (!resolved) {
    throw ValueError(concat("reshape: cannot fit the ", size(), " elements of shape ", shape_, " into shape ", shape));
  }
  Array view = *this;
  view.shape_ = *resolved;
  view.strides_ = detail::row_major_strides(*resolved, dtype_, "reshape");
  if (is_c_contiguous()) return view;
  const std::optional<Shape> strides = detail::reshaped_strides(shape_, strides_, *resolved, dtype_.itemsize());
  if (!strides) {
    throw NotSupported(concat("reshape: operation requires copying, from shape ", shape_, " with strides ", strides_,
                              " to shape ", *resolved));
  }
  view.strides_ = *strides;
  return view;
}

Array Array::transpose() const {
  Shape axes;
  for (int axis = ndim(); axis-- > 0;) axes.push_back(axis);
  return transpose(axes);
}

Array Array::transpose(const Shape& axes) const {
  Array view = *this;
  std::uint64_t seen = 0;
  bool valid = axes.size() == shape_.size();
  for (std::size_t to = 0; valid && to < axes.size(); ++to) {
    const auto from = static_cast<std::size_t>(axes[to] < 0 ? axes[to] + ndim() : axes[to]);
    valid = from < shape_.size() && !(seen >> from & 1);
    if (!valid) break;
    seen |= std::uint64_t{1} << from;
    view.shape_[to] = shape_[from];
    view.strides_[to] = strides_[from];
  }
  if (!valid) throw ValueError(concat("transpose: invalid axes list ", axes, " for shape ", shape_));
  return view;
}

Array Array::slice(int axis, std::int64_t begin, std::int64_t end) const {
  const std::size_t index = detail::axis_index(shape_, axis, "slice");
  if (begin < 0 || end < begin || end > shape_[index]) {
    throw IndexError(concat("slice: ", begin, " up to ", end, " is outside axis ", axis, " of shape ", shape_));
  }
  Array view = *this;
  view.shape_[index] = end - begin;
  view.data_ = view.size() == 0 ? nullptr : static_cast<char*>(data_) + begin * strides_[index];
  return view;
}

Array Array::bind(const Stream& stream) const {
  if (stream.device() != device_) {
    throw ValueError(concat("bind: the array is on device ", device_, ", the stream on device ", stream.device()));
  }
  Array view = *this;
  view.stream_ = stream.handle() == 0 ? std::nullopt : std::optional(stream);
  return view;
}

}  // namespace simcu
