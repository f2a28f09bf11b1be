#pragma once

#include <initializer_list>
#include <simcu/detail/kernel_ref.hpp>
#include <simcu/device_array.hpp>
#include <simcu/launch_config.hpp>
#include <simcu/view.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace simcu {
namespace detail {

/// `arrays` has one entry for each argument: null for those that are not arrays.
void launch(KernelRef kernel, const LaunchConfig& config, std::initializer_list<const Array*> arrays, void** arguments);
void allow_dynamic_shared(KernelRef kernel, std::size_t bytes);

/// How an argument of type `Argument` becomes a kernel's `Parameter`.
template <class Parameter, class Argument>
struct Passing {
  static constexpr bool possible = std::is_convertible_v<const Argument&, Parameter>;
  static Parameter convert(const Argument& argument) { return argument; }
};

template <class Element, class T>
struct Passing<Element*, DeviceArray<T>> {
  static constexpr bool possible = std::is_convertible_v<T*, Element*>;
  static Element* convert(const DeviceArray<T>& array) {
    require_contiguous(array, "launch");
    return array.data();
  }
};

template <class Element, int N, class T>
struct Passing<View<Element, N>, DeviceArray<T>> {
  static constexpr bool possible = std::is_same_v<std::remove_const_t<Element>, T>;
  static View<Element, N> convert(const DeviceArray<T>& array) {
    require_rank(array, N, "launch");
    return array.template as_view<N>();
  }
};

template <class Argument>
const Array* as_array(const Argument& argument) {
  if constexpr (std::is_base_of_v<Array, Argument>) {
    return &argument;
  } else {
    return nullptr;
  }
}

}  // namespace detail

/// Queues `kernel` on the stream in `config`, else on the first bound argument's, else on the default one.
/// It adds no wait. A DeviceArray<T> is passed as a View<T, N> or, if contiguous, as a T*.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const LaunchConfig& config, const Arguments&... arguments) {
  if constexpr (sizeof...(Parameters) != sizeof...(Arguments)) {
    static_assert(sizeof...(Parameters) == sizeof...(Arguments),
                  "launch: the number of arguments is not the kernel's number of parameters");
  } else if constexpr (!(detail::Passing<Parameters, Arguments>::possible && ...)) {
    static_assert((detail::Passing<Parameters, Arguments>::possible && ...),
                  "launch: an argument does not convert to the kernel's parameter");
  } else {
    std::tuple<Parameters...> values{detail::Passing<Parameters, Arguments>::convert(arguments)...};
    std::apply(
        [&](Parameters&... value) {
          void* addresses[] = {std::addressof(value)..., nullptr};
          detail::launch(detail::kernel_ref(kernel), config, {detail::as_array(arguments)...}, addresses);
        },
        values);
  }
}

/// Lets `kernel` be launched on the current device with up to `bytes` of dynamic shared memory.
/// It is needed where static and dynamic together pass 48 KiB.
template <class... Parameters>
void allow_dynamic_shared(void (*kernel)(Parameters...), std::size_t bytes) {
  detail::allow_dynamic_shared(detail::kernel_ref(kernel), bytes);
}

}  // namespace simcu
