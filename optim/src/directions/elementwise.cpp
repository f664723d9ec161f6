#include "directions/elementwise.hpp"

#include <fmt/format.h>

#include <cmath>
#include "require.hpp"

namespace switchback::detail {

Fraction::Fraction(std::string_view option, Scheduled value)
    : option_(option), value_(std::move(value)) {
  require_fraction(option_, value_(0));
}

double Fraction::operator()(std::size_t t) const {
  const double value = value_(t);
  if (std::isnan(value) || value < 0 || value >= 1) {
    require_fraction(fmt::format("{} at t = {}", option_, t), value);
  }
  return value;
}

}  // namespace switchback::detail
