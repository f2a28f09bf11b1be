// The C++ type of an operation's result: a DeviceArray if every operand's dtype is known, else an Array.
#pragma once

#include <simcu/detail/result_types.hpp>
#include <simcu/device_array.hpp>
#include <simcu/operand.hpp>

namespace simcu::detail {

template <class T>
constexpr NumberType number_type(bool weak) {
  using Kind = DType::Kind;
  if constexpr (std::is_integral_v<T>) {
    return {std::is_same_v<T, bool> ? Kind::Bool : std::is_signed_v<T> ? Kind::Int : Kind::UInt, sizeof(T), weak};
  } else {
    return {kIsComplex<T> ? Kind::Complex : Kind::Float, sizeof(T), weak};
  }
}

/// The numbers that an operand holds; void where that is not known at compile time.
template <class A, class = void>
struct Numbers {
  using Type = std::conditional_t<kIsNumber<A>, A, void>;
};
template <class A>
struct Numbers<A, std::enable_if_t<std::is_base_of_v<Array, A> && kIsNumber<typename A::value_type>>> {
  using Type = typename A::value_type;
};
template <class A>
struct Numbers<A, std::void_t<HostNumber<A>>> {
  using Type = HostNumber<A>;
};
template <class A>
using NumbersIn = typename Numbers<A>::Type;

template <class A>
inline constexpr NumberType kTypeOf = number_type<NumbersIn<A>>(kIsNumber<A>);

template <std::size_t Size, class Of1, class Of2, class Of4, class Of8>
using BySize =
    std::conditional_t<Size == 1, Of1, std::conditional_t<Size == 2, Of2, std::conditional_t<Size == 4, Of4, Of8>>>;

template <class Complex, class Real>
struct WithParts;
template <template <class> class Complex, class Old, class Real>
struct WithParts<Complex<Old>, Real> {
  using Type = Complex<Real>;
};

template <class T>
struct Named {
  using Type = T;
};

/// An operand's own type is kept where it fits, since `long long` and `__half` have no dtype of their own.
template <DType::Kind K, std::size_t Size, class A, class B>
constexpr auto name_element() {
  using Kind = DType::Kind;
  if constexpr (kIsNumber<A> && !kIsNumber<B>) {
    return name_element<K, Size, B, A>();
  } else if constexpr (kTypeOf<A>.kind == K && kTypeOf<A>.size == Size) {
    return Named<NumbersIn<A>>();
  } else if constexpr (K == Kind::Bool) {
    return Named<bool>();
  } else if constexpr (K == Kind::Complex) {
    using Complex = std::conditional_t<kIsComplex<NumbersIn<A>>, NumbersIn<A>, NumbersIn<B>>;
    return WithParts<Complex, BySize<Size / 2, void, void, float, double>>();
  } else if constexpr (K == Kind::Float) {
    return Named<BySize<Size, void, Half, float, double>>();
  } else {
    using Signed = BySize<Size, std::int8_t, std::int16_t, std::int32_t, std::int64_t>;
    return Named<std::conditional_t<K == Kind::Int, Signed, std::make_unsigned_t<Signed>>>();
  }
}

/// Stands for `where`, whose result is the common type of its choices.
enum class Choice : char { Where };

template <auto Op, class A, class B>
constexpr NumberType result_for() {
  if constexpr (std::is_same_v<decltype(Op), Choice>) {
    return promote(kTypeOf<A>, kTypeOf<B>);
  } else if constexpr (std::is_same_v<decltype(Op), BinaryOp>) {
    return result_of(Op, kTypeOf<A>, kTypeOf<B>);
  } else {
    return result_of(Op, kTypeOf<A>);
  }
}

template <auto Op, class A, class B, bool Known = !std::is_void_v<NumbersIn<A>> && !std::is_void_v<NumbersIn<B>>>
struct ResultArray {
  using Type = Array;
};
template <auto Op, class A, class B>
struct ResultArray<Op, A, B, true> {
  static constexpr NumberType kType = result_for<Op, A, B>();
  using Type = DeviceArray<typename decltype(name_element<kType.kind, kType.size, A, B>())::Type>;
};
template <auto Op, class A, class B = A>
using Result = typename ResultArray<Op, A, B>::Type;

template <class A>
inline constexpr bool kIsArray = std::is_convertible_v<const A*, const Array*>;
template <class A>
using IfArray = std::enable_if_t<kIsArray<A>, int>;

}  // namespace simcu::detail
