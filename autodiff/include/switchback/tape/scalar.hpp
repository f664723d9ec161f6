#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <span>
#include <switchback/engine/basic_ops.hpp>
#include <switchback/tape/scalar_cursor.hpp>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback {

namespace detail {
struct ScalarAccess;

/// Any elementwise operation on Scalars. Operands beyond its arity are ignored.
Scalar apply_to_scalars(const Op& op, Scalar a, Scalar b, Scalar c);
}  // namespace detail

/// A drop-in for `double` in templated code. It is computed at once, and while an objective runs,
/// each operation on it appends one small record to the tape.
class Scalar {
 public:
  constexpr Scalar() = default;

  template <Number T>
  constexpr Scalar(T number) : value_(static_cast<double>(number)) {}

  /// The only element of `tensor`. Throws if there is not exactly one.
  template <std::same_as<Tensor> T>
  Scalar(const T& tensor) : Scalar(only_element(tensor)) {}

  constexpr Scalar(const Scalar&) = default;
  /// Not for temporaries: `t(0) = 1` would change nothing, since tensors are immutable.
  constexpr Scalar& operator=(const Scalar&) & = default;

  /// The value. It throws if that depends on a live recording: see `detach`.
  [[nodiscard]] double item() const {
    if (id_ != 0) {
      require_constant();
    }
    return value_;
  }

  template <std::floating_point T>
  explicit operator T() const {
    return static_cast<T>(item());
  }

  /// Always allowed, since the slope of a whole number is zero.
  template <std::integral T>
  explicit constexpr operator T() const {
    return static_cast<T>(value_);
  }

  friend constexpr bool operator==(Scalar a, Scalar b) { return a.value_ == b.value_; }
  friend constexpr std::partial_ordering operator<=>(Scalar a, Scalar b) {
    return a.value_ <=> b.value_;
  }

  // Arithmetic is written out here so that it is inlined. Tests hold it against the general rules.

  friend Scalar operator+(Scalar a, Scalar b) {
    return is_shift(a, b) ? Scalar(a.value_ + b.value_, a.id_ | b.id_)
                          : record(ops::add, a.value_ + b.value_, a, 1, b, 1);
  }

  friend Scalar operator-(Scalar a, Scalar b) {
    return b.id_ == 0 && is_shift(a, b) ? Scalar(a.value_ - b.value_, a.id_)
                                        : record(ops::subtract, a.value_ - b.value_, a, 1, b, -1);
  }

  friend Scalar operator*(Scalar a, Scalar b) {
    return record<Curve::product>(ops::multiply, a.value_ * b.value_, a, b.value_, b, a.value_);
  }

  friend Scalar operator/(Scalar a, Scalar b) {
    if (b.value_ == 0) [[unlikely]] {
      return detail::apply_to_scalars(ops::divide, a, b, {});
    }
    const double quotient = a.value_ / b.value_;
    return record<Curve::quotient>(ops::divide, quotient, a, 1 / b.value_, b,
                                   b.id_ == 0 ? 0 : -quotient / b.value_);
  }

  friend Scalar operator-(Scalar x) { return record(ops::negate, -x.value_, x, -1, {}, 0); }
  friend Scalar operator+(Scalar x) { return x; }

  Scalar& operator+=(Scalar other) & { return *this = *this + other; }
  Scalar& operator-=(Scalar other) & { return *this = *this - other; }
  Scalar& operator*=(Scalar other) & { return *this = *this * other; }
  Scalar& operator/=(Scalar other) & { return *this = *this / other; }
  Scalar& operator++() & { return *this += 1; }
  Scalar& operator--() & { return *this -= 1; }
  Scalar operator++(int) & { return std::exchange(*this, *this + 1); }
  Scalar operator--(int) & { return std::exchange(*this, *this - 1); }

 private:
  friend struct detail::ScalarAccess;

  enum class Curve : std::uint8_t { none, product, quotient };

  constexpr Scalar(double value, std::uint64_t id) : value_(value), id_(id) {}

  static Scalar only_element(const Tensor& tensor);
  void require_constant() const;

  /// Adding a constant changes no slope, so the sum can share its operand's record.
  static bool is_shift(Scalar a, Scalar b) {
    return (a.id_ == 0 || b.id_ == 0) && ((a.id_ | b.id_) == 0 || detail::scalar_cursor.limit != 0);
  }

  template <Curve Kind = Curve::none>
  static Scalar record(const Op& op, double value, Scalar a, double slope_a, Scalar b,
                       double slope_b) {
    if ((a.id_ | b.id_) == 0) {
      return value;
    }
    detail::ScalarCursor& tape = detail::scalar_cursor;
    const std::uint64_t next = tape.count;
    const std::uint64_t from_a = a.id_ == 0 ? next : a.id_ - tape.first_id;
    const std::uint64_t from_b = b.id_ == 0 ? next : b.id_ - tape.first_id;
    if (from_a > next || from_b > next || next >= tape.limit) [[unlikely]] {
      return detail::apply_to_scalars(op, a, b, {});
    }
    const auto link = [](std::uint64_t index, bool is_curved) {
      return static_cast<std::uint32_t>(index) | (is_curved ? detail::ScalarRecord::curved : 0);
    };
    tape.records[next] = {
        {link(from_a, Kind == Curve::product), link(from_b, Kind == Curve::quotient)},
        {slope_a, slope_b}};
    tape.count = next + 1;
    return {value, tape.first_id + next};
  }

  double value_ = 0;
  /// Names its record; 0 for a constant. Ids are never reused, so an old one is a constant too.
  std::uint64_t id_ = 0;
};

namespace detail {

struct ScalarAccess {
  static constexpr double value(Scalar x) { return x.value_; }
  static constexpr std::uint64_t id(Scalar x) { return x.id_; }
  static constexpr Scalar make(double value, std::uint64_t id) { return {value, id}; }
  static constexpr auto record = &Scalar::record<>;
};

}  // namespace detail

/// The same value as a constant.
template <std::same_as<Scalar> T>
constexpr Scalar detach(T x) {
  return detail::ScalarAccess::value(x);
}

/// A float64 vector of the `scalars`.
Tensor stack(std::span<const Scalar> scalars);

inline Tensor stack(const std::vector<Scalar>& scalars) {
  return stack(std::span(scalars));
}

/// All the elements of `tensor`, in row-major order.
std::vector<Scalar> scalars(const Tensor& tensor);

template <std::same_as<Scalar> T>
Tensor::Tensor(T scalar) : Tensor(from_scalar(scalar)) {}

template <std::integral... Indices>
Scalar Tensor::operator()(Indices... indices) const {
  return element(std::array<std::int64_t, sizeof...(Indices)>{to_index(indices)...});
}

}  // namespace switchback
