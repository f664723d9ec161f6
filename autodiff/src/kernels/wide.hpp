#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace switchback::detail {

/// A double with an exponent of its own, so that a partial product neither overflows nor
/// underflows. It rounds as a double does.
class Wide {
 public:
  Wide() = default;

  explicit Wide(double fraction, std::int64_t exponent = 0)
      : fraction_(fraction), exponent_(exponent) {
    // Within these bounds the product of two fractions is a normal number.
    const double size = std::abs(fraction);
    if ((size < 0x1p-400 && size > 0) || (size > 0x1p400 && size < HUGE_VAL)) [[unlikely]] {
      int shift = 0;
      fraction_ = std::frexp(fraction, &shift);
      exponent_ += shift;
    }
  }

  [[nodiscard]] bool is_zero() const { return fraction_ == 0; }
  [[nodiscard]] double value() const { return in_units_of(0); }

  friend Wide operator*(Wide a, Wide b) {
    return Wide(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }

  friend Wide operator+(Wide a, Wide b) {
    if (a.is_zero() || b.is_zero()) {
      return a.is_zero() ? b : a;
    }
    const std::int64_t exponent = std::max(a.exponent_, b.exponent_);
    return Wide(a.in_units_of(exponent) + b.in_units_of(exponent), exponent);
  }

 private:
  /// The value divided by 2^exponent.
  [[nodiscard]] double in_units_of(std::int64_t exponent) const {
    constexpr std::int64_t out_of_range = 1500;
    const std::int64_t shift = exponent_ - exponent;
    if (shift == 0 || is_zero() || !std::isfinite(fraction_)) {
      return fraction_;
    }
    if (std::abs(shift) > out_of_range) {
      return std::copysign(shift < 0 ? 0 : HUGE_VAL, fraction_);
    }
    return std::ldexp(fraction_, static_cast<int>(shift));
  }

  double fraction_ = 0;
  std::int64_t exponent_ = 0;
};

}  // namespace switchback::detail
