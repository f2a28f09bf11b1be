// Copies between arrays and the host.
#include <algorithm>
#include <numeric>
#include <simcu/device_array.hpp>
#include <simcu/event.hpp>

#include "api/backend/text.hpp"
#include "api/src/backends.hpp"
#include "api/src/layout.hpp"

namespace simcu {

using detail::backend;
using detail::Completion;
using detail::concat;
using detail::id_of;

namespace {

void require_count(const Array& array, const void* host, std::size_t count, const char* operation) {
  if (count != array.size()) {
    throw ValueError(concat(operation, ": incompatible shape: the host has ", detail::counted(count, "element"),
                            ", the array has shape ", array.shape()));
  }
  if (!host && count != 0) throw ValueError(concat(operation, ": the host pointer is null"));
}

Shape without_ones(const Shape& shape) {
  Shape kept;
  for (const std::int64_t length : shape) {
    if (length != 1) kept.push_back(length);
  }
  return kept;
}

/// The axes from the largest stride to the smallest.
Shape memory_order(const Array& array) {
  std::vector<std::size_t> axes(array.shape().size());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(),
                   [&](std::size_t a, std::size_t b) { return array.strides()[a] > array.strides()[b]; });
  return axes;
}

/// Queues copies of the array's own bytes, and no others: the gaps may be in use by another stream.
void download_rows(const Array& array, char* packed, const Stream& stream) {
  const Shape& shape = array.shape();
  const Shape& strides = array.strides();
  std::size_t outer = shape.size();
  auto width = static_cast<std::int64_t>(array.dtype().itemsize());
  while (outer > 0 && (shape[outer - 1] == 1 || strides[outer - 1] == width)) width *= shape[--outer];
  if (outer > 1) {
    const auto axis = std::find_if(shape.begin(), shape.end(), [](std::int64_t n) { return n > 1; }) - shape.begin();
    if (static_cast<std::size_t>(axis) + 1 < outer) {
      for (std::int64_t i = 0; i < shape[static_cast<std::size_t>(axis)]; ++i) {
        const Array part = array.slice(static_cast<int>(axis), i, i + 1);
        download_rows(part, packed + static_cast<std::size_t>(i) * part.nbytes(), stream);
      }
      return;
    }
  }
  detail::Copy copy{packed, array.data(), static_cast<std::size_t>(width)};
  if (outer > 0) {
    copy.rows = static_cast<std::size_t>(shape[outer - 1]);
    copy.source_pitch = static_cast<std::size_t>(strides[outer - 1]);
  }
  backend().copy(copy, id_of(stream), Completion::Async);
}

void download_strided(const Array& array, void* target, const Stream& stream) {
  const Shape order = memory_order(array);
  const Array in_memory_order = array.transpose(order);
  std::vector<char> packed(array.nbytes());
  download_rows(in_memory_order, packed.data(), stream);
  stream.synchronize();
  const Shape packed_strides = detail::row_major_strides(in_memory_order.shape(), array.dtype(), "copy_to_host");
  Shape strides = order;
  for (std::size_t i = 0; i < order.size(); ++i) strides[static_cast<std::size_t>(order[i])] = packed_strides[i];
  detail::gather(target, packed.data(), array.shape(), strides, array.dtype().itemsize());
}

void run_after(const Stream& stream, const Stream& earlier) {
  const int device = current_device();
  set_device(earlier.device());
  const Event event;
  set_device(device);
  event.record(earlier);
  stream.wait(event);
}

}  // namespace

void Array::copy_to_device(const void* source, std::size_t count, const std::optional<Stream>& stream) const {
  require_count(*this, source, count, "copy_to_device");
  detail::require_contiguous(*this, "copy_to_device");
  if (count == 0) return;
  const Stream queue = stream ? *stream : this->stream();
  std::vector<char> rearranged;
  if (!is_c_contiguous()) {
    rearranged.resize(nbytes());
    detail::scatter(rearranged.data(), source, shape_, strides_, dtype_.itemsize());
    source = rearranged.data();
  }
  backend().copy({data_, source, nbytes()}, id_of(queue), Completion::Async);
  if (!stream) queue.synchronize();
}

void Array::copy_to_host(void* target, std::size_t count, const std::optional<Stream>& stream) const {
  require_count(*this, target, count, "copy_to_host");
  if (count == 0) return;
  const Stream queue = stream ? *stream : this->stream();
  if (!is_c_contiguous()) return download_strided(*this, target, queue);
  backend().copy({target, data_, nbytes()}, id_of(queue), Completion::Async);
  if (!stream) queue.synchronize();
}

void Array::copy_to_device(const Array& source, const std::optional<Stream>& stream) const {
  const char* operation = "copy_to_device";
  detail::require_dtype(source, dtype_, operation);
  if (without_ones(shape_) != without_ones(source.shape_)) {
    throw ValueError(concat(operation, ": incompatible shape: from ", source.shape_, " to ", shape_));
  }
  detail::require_contiguous(*this, operation);
  detail::require_contiguous(source, operation);
  if (is_c_contiguous() != source.is_c_contiguous()) {
    throw ValueError(concat(operation, ": incompatible strides: from ", source.strides_, " to ", strides_));
  }
  if (size() == 0 || data_ == source.data_) return;

  // A default stream orders itself only with the streams of its own device.
  const bool borrows_stream = !is_bound() && source.device_ == device_;
  const Stream queue = stream ? *stream : (borrows_stream ? source : *this).stream();
  for (const Array* operand : {this, &source}) {
    const bool needs_event = operand->is_bound() ? operand->stream() != queue : operand->device_ != queue.device();
    if (needs_event) run_after(queue, operand->stream());
  }
  const auto* from = static_cast<const char*>(source.data_);
  const auto* to = static_cast<const char*>(data_);
  std::optional<Array> between;
  if (allocation_ == source.allocation_ && from < to + nbytes() && to < from + nbytes()) {
    between.emplace(dtype_, shape_, Memory::Device, queue);
    backend().copy({between->data_, from, nbytes()}, id_of(queue), Completion::Async);
    from = static_cast<const char*>(between->data_);
  }
  backend().copy({data_, from, nbytes()}, id_of(queue), Completion::Async);
}

}  // namespace simcu
