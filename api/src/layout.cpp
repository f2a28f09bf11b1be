#include "api/src/layout.hpp"

#include <algorithm>
#include <cstring>
#include <simcu/error.hpp>

#include "api/backend/text.hpp"

namespace simcu::detail {
namespace {

/// Calls `visit` with each element's byte offset, in row-major order.
template <class Visit>
void for_each_offset(const Shape& shape, const Shape& strides, std::size_t axis, std::int64_t offset, Visit& visit) {
  if (axis == shape.size()) return visit(offset);
  for (std::int64_t i = 0; i < shape[axis]; ++i) {
    for_each_offset(shape, strides, axis + 1, offset + i * strides[axis], visit);
  }
}

}  // namespace

Shape row_major_strides(const Shape& shape, DType dtype, const char* operation) {
  if (shape.size() > kMaxRank) {
    throw ValueError(concat(operation, ": the shape has ", shape.size(), " axes; the limit is ", kMaxRank));
  }
  if (std::any_of(shape.begin(), shape.end(), [](std::int64_t length) { return length < 0; })) {
    throw ValueError(concat(operation, ": negative length in shape ", shape));
  }
  Shape strides = shape;
  auto stride = static_cast<std::int64_t>(dtype.itemsize());
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    if (__builtin_mul_overflow(stride, std::max<std::int64_t>(shape[axis], 1), &stride)) {
      throw ValueError(concat(operation, ": the size in bytes of shape ", shape, " of ", dtype.name(), " overflows"));
    }
  }
  return strides;
}

std::size_t axis_index(const Shape& shape, std::int64_t axis, const char* operation) {
  const auto rank = static_cast<std::int64_t>(shape.size());
  if (axis < -rank || axis >= rank) {
    throw IndexError(concat(operation, ": there is no axis ", axis, " in shape ", shape));
  }
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

std::optional<Shape> reshaped_strides(const Shape& shape, const Shape& strides, const Shape& new_shape,
                                      std::size_t itemsize) {
  // From the last axis on, new axes are cut out of a run of old ones that step evenly through memory.
  Shape result = new_shape;
  std::size_t unused = shape.size();
  std::int64_t run_length = 1;
  auto run_stride = static_cast<std::int64_t>(itemsize);
  for (std::size_t axis = new_shape.size(); axis-- > 0;) {
    while (run_length % new_shape[axis] != 0) {
      --unused;
      if (shape[unused] == 1) continue;
      if (run_length == 1) run_stride = strides[unused];
      if (strides[unused] != run_stride * run_length) return std::nullopt;
      run_length *= shape[unused];
    }
    result[axis] = run_stride;
    run_stride *= new_shape[axis];
    run_length /= new_shape[axis];
  }
  return result;
}

void gather(void* packed, const void* first, const Shape& shape, const Shape& strides, std::size_t itemsize) {
  auto visit = [&, next = static_cast<char*>(packed)](std::int64_t offset) mutable {
    std::memcpy(next, static_cast<const char*>(first) + offset, itemsize);
    next += itemsize;
  };
  for_each_offset(shape, strides, 0, 0, visit);
}

void scatter(void* first, const void* packed, const Shape& shape, const Shape& strides, std::size_t itemsize) {
  auto visit = [&, next = static_cast<const char*>(packed)](std::int64_t offset) mutable {
    std::memcpy(static_cast<char*>(first) + offset, next, itemsize);
    next += itemsize;
  };
  for_each_offset(shape, strides, 0, 0, visit);
}

}  // namespace simcu::detail
