#include "check/witness/witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <switchback/error.hpp>

namespace switchback::check {

namespace {

/// Threads may sum in another order on each call, which is no fault of a gradient.
bool differ_beyond_rounding(double first, double second, double largest) {
  if (!std::isfinite(first) || !std::isfinite(second)) {
    return std::isfinite(first) != std::isfinite(second);
  }
  return std::abs(first - second) > 1e-5 * std::abs(first) + 1e-12 * largest;
}

}  // namespace

Witness::Witness(Layout inputs, Layout slopes, Claims claims)
    : inputs_(std::move(inputs)), slopes_(std::move(slopes)), claims_(std::move(claims)) {}

Examination Witness::examine(Vector x, Indices only) {
  Examination examination{.x = std::move(x)};
  Vector values(outputs());
  evaluate(examination.x, values);
  const auto bad = std::ranges::find_if(values, [](double y) { return !std::isfinite(y); });
  if (bad != values.end()) {
    examination.is_outside_domain = true;
    examination.obstacle =
        fmt::format("f is {} here, so the point is outside the domain. Try one where f is finite.",
                    std::isnan(*bad) ? "NaN" : fmt::to_string(*bad));
    return examination;
  }
  // Straight after f, since some gradients use what it left behind.
  examination.claimed = claims_at(examination.x);
  judge_slopes(examination, values, only);
  if (only.empty() && examination.obstacle.empty() && confirm_steady(examination, values)) {
    confirm_steady_claims(examination);
  }
  return examination;
}

Vector Witness::glance_at(View x) {
  Vector values(outputs());
  evaluate(x, values);
  return std::ranges::all_of(values, [](double y) { return std::isfinite(y); }) ? claims_at(x)
                                                                                : Vector();
}

void Witness::evaluate(View x, std::span<double> outputs) {
  count_evaluation();
  if (stays_in_domain([&] { compute(x, outputs); }, has_returned_)) {
    has_returned_ = true;
  } else {
    std::ranges::fill(outputs, std::numeric_limits<double>::quiet_NaN());
  }
}

double Witness::evaluate(View x) {
  double value = 0;
  evaluate(x, {&value, 1});
  return value;
}

Vector Witness::claims_at(View x) const {
  Vector claimed(slopes_.size());
  if (!stays_in_domain([&] { claims_(x, claimed); })) {
    std::ranges::fill(claimed, std::numeric_limits<double>::quiet_NaN());
  }
  return claimed;
}

bool Witness::confirm_steady(Examination& examination, View values) {
  Vector again(values.size());
  evaluate(examination.x, again);
  const auto [first, second] = std::ranges::mismatch(values, again);
  if (first != values.end()) {
    examination.obstacle = fmt::format(
        "f is not deterministic: it gave {} and then {} at the same point. Fix its random numbers "
        "and its mini-batch for the check.",
        *first, *second);
  }
  return first == values.end();
}

void Witness::confirm_steady_claims(Examination& examination) const {
  const Vector& claimed = examination.claimed;
  const Vector again = claims_at(examination.x);
  double largest = 0;
  for (const double slope : claimed) {
    largest = std::max(largest, std::abs(slope));
  }
  for (std::size_t i = 0; i < claimed.size(); ++i) {
    if (differ_beyond_rounding(claimed[i], again[i], largest)) {
      examination.obstacle = fmt::format(
          "the derivative is not deterministic: {} was {} and then {} at the same point. Look for "
          "random numbers, or a buffer that is not cleared between calls.",
          slopes_.name(i), claimed[i], again[i]);
      return;
    }
  }
}

bool stays_in_domain(const std::function<void()>& work, bool has_returned_before) {
  try {
    work();
    return true;
  } catch (const DomainError&) {
    return false;
  } catch (const std::domain_error&) {
    return false;
  } catch (const std::invalid_argument&) {
    if (!has_returned_before) {
      throw;
    }
    return false;
  }
}

}  // namespace switchback::check
