#include "formula/datum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>

namespace switchback::language {
namespace {

std::int64_t require_whole(double number, std::string_view role) {
  if (std::trunc(number) != number) {
    throw Error(fmt::format("{} must be a whole number, not {}.", role, number));
  }
  if (std::abs(number) > 0x1p53) {
    throw Error(fmt::format("{} must be between -2^53 and 2^53, not {}.", role, number));
  }
  return static_cast<std::int64_t>(number);
}

}  // namespace

bool Datum::is_constant() const {
  return get_if<double>() != nullptr || get_if<bool>() != nullptr;
}

bool Datum::is_scalar() const {
  return is_constant() || get_if<Scalar>() != nullptr;
}

Scalar Datum::scalar() const {
  if (const auto* number = get_if<double>()) {
    return *number;
  }
  if (const auto* truth = get_if<bool>()) {
    return *truth;
  }
  if (const auto* scalar = get_if<Scalar>()) {
    return *scalar;
  }
  return std::get<Tensor>(value_);
}

Tensor Datum::tensor() const {
  if (const auto* tensor = get_if<Tensor>()) {
    // Arithmetic on int64 would wrap around.
    return tensor->dtype() == DType::int64 ? cast<double>(*tensor) : *tensor;
  }
  if (const auto* number = get_if<double>()) {
    return *number;
  }
  if (const auto* truth = get_if<bool>()) {
    return *truth;
  }
  return std::get<Scalar>(value_);
}

Tensor Datum::numbers() const {
  const Tensor values = tensor();
  return is_floating(values.dtype()) ? values : cast<double>(values);
}

Tensor Datum::whole_numbers(std::string_view role) const {
  const auto* held = get_if<Tensor>();
  if (held != nullptr && held->dtype() == DType::int64) {
    return *held;
  }
  const Tensor values = cast<double>(detach(tensor()));
  const std::span<const double> elements = values.elements<double>();
  return Tensor::generate<std::int64_t>(values.shape(), [&](std::span<std::int64_t> whole) {
    std::ranges::transform(elements, whole.begin(),
                           [&](double number) { return require_whole(number, role); });
  });
}

std::int64_t Datum::whole_number(std::string_view role) const {
  if (is_scalar()) {
    return require_whole(detach(scalar()).item(), role);
  }
  const Tensor whole = whole_numbers(role);
  if (whole.dimension() != 0) {
    throw Error(fmt::format("{} must be one whole number, but has the shape {}.", role,
                            to_string(whole.shape())));
  }
  return whole.elements<std::int64_t>()[0];
}

}  // namespace switchback::language
