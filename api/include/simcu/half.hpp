#pragma once

#include <cstdint>
#include <iosfwd>

namespace simcu {

/// A float16 value on the host. Kernels use CUDA's `__half`, which has the same dtype.
class Half {
 public:
  Half() = default;
  /// Rounds to nearest, ties to even.
  explicit Half(double value);
  operator float() const;

  static Half from_bits(std::uint16_t bits) {
    Half half;
    half.bits_ = bits;
    return half;
  }
  [[nodiscard]] std::uint16_t bits() const { return bits_; }

 private:
  std::uint16_t bits_ = 0;
};

std::ostream& operator<<(std::ostream& out, Half value);

}  // namespace simcu
