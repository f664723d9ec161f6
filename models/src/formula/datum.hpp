#pragma once

#include <cstdint>
#include <string_view>
#include <switchback/tape/scalar.hpp>
#include <variant>
#include <vector>

namespace switchback::language {

/// What a part of a formula evaluates to. Single numbers stay out of tensors for as long as they
/// can, so that constants record nothing and Scalars use the scalar tape.
class Datum {
 public:
  Datum(double number) : value_(number) {}
  Datum(bool truth) : value_(truth) {}
  Datum(Scalar number) : value_(std::in_place_type<Scalar>, number) {}
  Datum(Tensor array) : value_(std::in_place_type<Tensor>, std::move(array)) {}
  Datum(std::vector<Tensor> arrays) : value_(std::move(arrays)) {}
  Datum(std::string_view text) : value_(text) {}

  /// Null if it holds another type.
  template <class T>
  [[nodiscard]] const T* get_if() const {
    return std::get_if<T>(&value_);
  }

  /// Whether it is one number that no name has a part in, or one truth value.
  [[nodiscard]] bool is_constant() const;
  /// Whether it is one number that is not held in a tensor.
  [[nodiscard]] bool is_scalar() const;

  /// Throws unless it has one element.
  [[nodiscard]] Scalar scalar() const;
  /// Floating-point numbers, or truth values.
  [[nodiscard]] Tensor tensor() const;
  /// Floating-point numbers.
  [[nodiscard]] Tensor numbers() const;

  /// As int64. These throw, calling it `role`, unless every element is a whole number.
  [[nodiscard]] Tensor whole_numbers(std::string_view role) const;
  [[nodiscard]] std::int64_t whole_number(std::string_view role) const;

 private:
  std::variant<double, bool, Scalar, Tensor, std::vector<Tensor>, std::string_view> value_;
};

}  // namespace switchback::language
