#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

namespace simcu {

/// The type of an array's elements, as a value.
class DType {
 public:
  /// `Bytes` stands for any other trivially copyable type, which is stored and copied only.
  enum class Kind : char { Bool, Int, UInt, Float, Bytes };

  template <class T>
  static constexpr DType of() {
    using U = std::remove_cv_t<T>;
    if constexpr (std::is_same_v<U, bool>) {
      return {Kind::Bool, sizeof(U)};
    } else if constexpr (std::is_integral_v<U>) {
      return {std::is_signed_v<U> ? Kind::Int : Kind::UInt, sizeof(U)};
    } else if constexpr (std::is_same_v<U, float> || std::is_same_v<U, double>) {
      return {Kind::Float, sizeof(U)};
    } else {
      return {Kind::Bytes, sizeof(U)};
    }
  }

  [[nodiscard]] constexpr Kind kind() const { return kind_; }
  [[nodiscard]] constexpr std::size_t itemsize() const { return itemsize_; }
  /// Such as "float32" or "bytes12".
  [[nodiscard]] std::string name() const;

  friend constexpr bool operator==(DType a, DType b) { return a.kind_ == b.kind_ && a.itemsize_ == b.itemsize_; }
  friend constexpr bool operator!=(DType a, DType b) { return !(a == b); }

 private:
  constexpr DType(Kind kind, std::size_t itemsize) : kind_(kind), itemsize_(itemsize) {}

  Kind kind_;
  std::size_t itemsize_;
};

}  // namespace simcu
