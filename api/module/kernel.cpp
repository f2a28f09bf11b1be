// Launches whose arguments are checked at run time.
#include <simcu/detail/kernel_table.hpp>
#include <simcu/error.hpp>
#include <simcu/launch.hpp>
#include <simcu/module.hpp>

#include "api/backend/text.hpp"

namespace simcu {

using detail::concat;
using detail::ParameterEntry;
using Form = ParameterEntry::Form;

namespace {

std::vector<char> bytes_at(const void* first, std::size_t count) {
  return {static_cast<const char*>(first), static_cast<const char*>(first) + count};
}

std::vector<char> value_bytes(const Scalar& value, const DType& dtype, const char* subject) {
  // A typed value fills a struct of its size, as complex64 does float2.
  if (dtype.kind() == DType::Kind::Bytes && !value.is_weak() && value.dtype().itemsize() == dtype.itemsize()) {
    return bytes_at(value.data(), dtype.itemsize());
  }
  // A weak integer that does not fit is refused, where a typed one would wrap.
  const Scalar weak = value.dtype().kind() == DType::Kind::Int    ? Scalar(value.as<std::int64_t>())
                      : value.dtype().kind() == DType::Kind::UInt ? Scalar(value.as<std::uint64_t>())
                                                                  : value;
  return bytes_at(detail::converted(weak, dtype, subject).data(), dtype.itemsize());
}

std::vector<char> array_bytes(const Array& array, const ParameterEntry& parameter) {
  void* first = array.data();
  if (parameter.form == Form::Pointer) return bytes_at(static_cast<const void*>(&first), sizeof first);
  const std::vector<std::int64_t> shape(array.shape().begin(), array.shape().end());
  const std::vector<std::int64_t> strides(array.strides().begin(), array.strides().end());
  return parameter.view(first, shape.data(), strides.data());
}

}  // namespace

std::string Kernel::name() const { return entry_->name; }

std::size_t Kernel::parameter_count() const { return entry_->parameter_count; }

void Kernel::check(std::size_t index, const Argument& argument, const std::string& subject) const {
  const ParameterEntry& parameter = entry_->parameters[index];
  const Layout* layout = argument.layout();
  auto expect = [&](bool fits, const auto&... what) {
    if (!fits) throw TypeError(concat(subject, ": got ", argument.description(), ", need ", what...));
  };
  if (parameter.form == Form::Value) {
    return expect(std::holds_alternative<Scalar>(argument.value_), "a scalar of ", parameter.dtype());
  }
  if (parameter.form == Form::Pointer && std::holds_alternative<const void*>(argument.value_)) return;
  expect(layout != nullptr, "an array");
  if (parameter.form == Form::View) {
    detail::require_dtype(*layout, parameter.dtype(), subject.c_str());
    detail::require_rank(*layout, parameter.rank, subject.c_str());
  } else if (parameter.dtype && !argument.untyped_) {
    // Numbers may be read in groups, as float4 or uchar3.
    const bool grouped = parameter.dtype().kind() == DType::Kind::Bytes && layout->dtype().is_numeric();
    if (!grouped) detail::require_dtype(*layout, parameter.dtype(), subject.c_str());
  }
  if (parameter.form == Form::Pointer || argument.is_host_array()) detail::require_contiguous(*layout, subject.c_str());
  if (parameter.writable && argument.is_device_array()) {
    detail::require_writable(argument.device_array(), subject.c_str());
  }
}

void Kernel::launch(const LaunchConfig& config, const std::vector<Argument>& arguments) const {
  if (arguments.size() != parameter_count()) {
    throw TypeError(concat("launch of ", name(), ": it takes ", detail::counted(parameter_count(), "argument"),
                           ", but got ", arguments.size()));
  }
  std::vector<std::vector<char>> values(arguments.size());
  std::vector<const Array*> device_arrays;
  std::vector<std::pair<std::size_t, std::size_t>> staged;
  detail::HostStaging staging;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string subject = "launch of " + name() + ", argument " + std::to_string(i + 1);
    check(i, arguments[i], subject);
    const Argument::Value& value = arguments[i].value_;
    if (const auto* array = std::get_if<Array>(&value)) {
      device_arrays.push_back(array);
      values[i] = array_bytes(*array, entry_->parameters[i]);
    } else if (const auto* host = std::get_if<detail::HostArgument>(&value)) {
      staged.emplace_back(i, staging.add(*host));
    } else if (const auto* scalar = std::get_if<Scalar>(&value)) {
      values[i] = value_bytes(*scalar, entry_->parameters[i].dtype(), subject.c_str());
    } else {
      values[i] = bytes_at(static_cast<const void*>(&std::get<const void*>(value)), sizeof(void*));
    }
  }

  const Stream stream = detail::launch_stream(config, device_arrays);
  staging.upload(stream);
  for (const auto& [i, number] : staged) values[i] = array_bytes(staging.device_array(number), entry_->parameters[i]);
  std::vector<void*> addresses(values.size() + 1);
  for (std::size_t i = 0; i < values.size(); ++i) addresses[i] = values[i].data();
  detail::launch(entry_->kernel, config, stream, addresses.data());
  staging.download();
}

void allow_dynamic_shared(const Kernel& kernel, std::size_t bytes) {
  detail::allow_dynamic_shared(kernel.entry_->kernel, bytes);
}

}  // namespace simcu
