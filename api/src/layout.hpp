// Arithmetic on shapes and strides.
#pragma once

#include <optional>
#include <simcu/dtype.hpp>
#include <simcu/shape.hpp>

namespace simcu::detail {

/// Throws ValueError for a negative length, too many axes, or a size in bytes that overflows.
Shape row_major_strides(const Shape& shape, DType dtype, const char* operation);

/// A negative `axis` counts from the end. Throws IndexError.
std::size_t axis_index(const Shape& shape, std::int64_t axis, const char* operation);

/// The strides that show the same elements, in row-major order, as `new_shape`; none if that takes a copy.
/// Both shapes have the same number of elements, which is not 0.
std::optional<Shape> reshaped_strides(const Shape& shape, const Shape& strides, const Shape& new_shape,
                                      std::size_t itemsize);

/// Copies strided host elements into row-major order, or back.
void gather(void* packed, const void* first, const Shape& shape, const Shape& strides, std::size_t itemsize);
void scatter(void* first, const void* packed, const Shape& shape, const Shape& strides, std::size_t itemsize);

}  // namespace simcu::detail
