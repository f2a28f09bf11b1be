// Loads and stores that convert between an element's type and a kernel's domain.
#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "api/kernels/walk.cuh"

namespace simcu::kernels {

using Signed = std::int64_t;
using Unsigned = std::uint64_t;

template <class R>
struct Complex {
  using Real = R;
  R re;
  R im;
};

template <class T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex<float>> || std::is_same_v<T, Complex<double>>;

template <class To, class From>
SIMCU_INLINE To convert(From value) {
  if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return {static_cast<typename To::Real>(value.re), static_cast<typename To::Real>(value.im)};
  } else if constexpr (kIsComplex<To>) {
    return {static_cast<typename To::Real>(value), 0};
  } else if constexpr (kIsComplex<From> && std::is_same_v<To, bool>) {
    return value.re != 0 || value.im != 0;
  } else if constexpr (kIsComplex<From>) {
    return convert<To>(value.re);
  } else if constexpr (std::is_floating_point_v<From> && std::is_same_v<To, Unsigned>) {
    // A negative value wraps, as it does for NumPy on x86-64.
    return value < 0 ? static_cast<Unsigned>(static_cast<Signed>(value)) : static_cast<Unsigned>(value);
  } else {
    return static_cast<To>(value);
  }
}

template <class T>
SIMCU_INLINE bool truth(T value) {
  return convert<bool>(value);
}

template <class T>
SIMCU_INLINE T get(const char* address, int index = 0) {
  return reinterpret_cast<const T*>(address)[index];
}

template <class T>
SIMCU_INLINE T get(const Immediate& value, int index = 0) {
  if constexpr (kIsComplex<T>) {
    return {get<typename T::Real>(value), get<typename T::Real>(value, 1)};
  } else if constexpr (std::is_same_v<T, double>) {
    return __longlong_as_double(static_cast<long long>(index == 0 ? value.low : value.high));
  } else if constexpr (std::is_same_v<T, float>) {
    return __uint_as_float(static_cast<unsigned>(value.low >> 32 * index));
  } else {
    return static_cast<T>(value.low);
  }
}

/// An integer domain reads only integers, and a real one no complex values.
template <class T>
SIMCU_INLINE T read(const char* address, Number type) {
  if constexpr (kIsComplex<T> || std::is_same_v<T, bool>) {
    if (type == Number::C64) {
      return convert<T>(Complex<float>{get<float>(address), get<float>(address, 1)});
    }
    if (type == Number::C128) {
      return convert<T>(Complex<double>{get<double>(address), get<double>(address, 1)});
    }
  }
  if constexpr (!std::is_same_v<T, Signed> && !std::is_same_v<T, Unsigned>) {
    if (type == Number::F32) return convert<T>(get<float>(address));
    if (type == Number::F64) return convert<T>(get<double>(address));
    if (type == Number::F16) return convert<T>(__half2float(__ushort_as_half(get<std::uint16_t>(address))));
  }
  switch (type) {
    case Number::Bool:
      return convert<T>(get<std::uint8_t>(address) != 0);
    case Number::I8:
      return convert<T>(get<std::int8_t>(address));
    case Number::I16:
      return convert<T>(get<std::int16_t>(address));
    case Number::I32:
      return convert<T>(get<std::int32_t>(address));
    case Number::I64:
      return convert<T>(get<Signed>(address));
    case Number::U8:
      return convert<T>(get<std::uint8_t>(address));
    case Number::U16:
      return convert<T>(get<std::uint16_t>(address));
    case Number::U32:
      return convert<T>(get<std::uint32_t>(address));
    default:
      return convert<T>(get<Unsigned>(address));
  }
}

template <class T>
SIMCU_INLINE T load(const Input& input, Index offset) {
  return input.data ? read<T>(input.data + offset, input.type) : get<T>(input.value);
}

template <class Element, class T>
SIMCU_INLINE void put(char* address, T value) {
  if constexpr (kIsComplex<Element>) {
    const auto parts = convert<Element>(value);
    put<typename Element::Real>(address, parts.re);
    put<typename Element::Real>(address + sizeof parts.re, parts.im);
  } else {
    *reinterpret_cast<Element*>(address) = convert<Element>(value);
  }
}

template <class T>
SIMCU_INLINE std::uint16_t half_bits(T value) {
  if constexpr (kIsComplex<T>) {
    return half_bits(value.re);
  } else if constexpr (std::is_same_v<T, double>) {
    return __half_as_ushort(__double2half(value));
  } else {
    return __half_as_ushort(__float2half(static_cast<float>(value)));
  }
}

template <class T>
SIMCU_INLINE void store(const Output& out, Index offset, T value) {
  char* address = out.data + offset;
  switch (out.type) {
    case Number::Bool:
      return put<bool>(address, value);
    case Number::I8:
    case Number::U8:
      return put<std::uint8_t>(address, convert<Signed>(value));
    case Number::I16:
    case Number::U16:
      return put<std::uint16_t>(address, convert<Signed>(value));
    case Number::I32:
    case Number::U32:
      return put<std::uint32_t>(address, convert<Signed>(value));
    case Number::I64:
      return put<Signed>(address, value);
    case Number::U64:
      return put<Unsigned>(address, value);
    case Number::F16:
      return put<std::uint16_t>(address, half_bits(value));
    case Number::F32:
      return put<float>(address, value);
    case Number::F64:
      return put<double>(address, value);
    case Number::C64:
      return put<Complex<float>>(address, value);
    case Number::C128:
      return put<Complex<double>>(address, value);
  }
}

}  // namespace simcu::kernels
