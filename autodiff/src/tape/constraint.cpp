#include <fmt/format.h>

#include <cmath>
#include <switchback/error.hpp>
#include <switchback/tape/constraint.hpp>

namespace switchback {

Constraint interval(double lower, double upper) {
  if (!std::isless(lower, upper)) {
    throw Error(
        fmt::format("interval: nothing lies between {} and {}. The lower bound must be below the "
                    "upper; sb::fixed holds a block at one value.",
                    lower, upper));
  }
  const bool is_open = std::isinf(lower) && std::isinf(upper);
  return is_open ? Constraint() : Constraint{Constraint::Kind::bounds, lower, upper};
}

Constraint lower_bound(double lower) {
  return interval(lower, Constraint().upper);
}

Constraint upper_bound(double upper) {
  return interval(Constraint().lower, upper);
}

}  // namespace switchback
