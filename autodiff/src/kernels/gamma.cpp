#include "kernels/gamma.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/polygamma.hpp>
#include <cmath>
#include <limits>

namespace switchback::detail::single {
namespace {

namespace policies = boost::math::policies;
using Wide = long double;

constexpr policies::policy<policies::domain_error<policies::ignore_error>,
                           policies::pole_error<policies::ignore_error>,
                           policies::overflow_error<policies::ignore_error>,
                           policies::evaluation_error<policies::ignore_error>,
                           policies::rounding_error<policies::ignore_error>>
    quiet;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool is_pole(double x) {
  return x <= 0 && x == std::floor(x);
}

bool is_order(double order) {
  return order >= 0 && order <= max_polygamma_order && order == std::floor(order);
}

/// The derivative of x^-power of the given order.
Wide derivative_of_power(int power, int order, Wide x) {
  Wide result = std::pow(x, -power);
  for (int k = 0; k < order; ++k) {
    result *= -(power + k) / x;
  }
  return result;
}

}  // namespace

const std::array<double, 256> factorial_rests = [] {
  std::array<double, 256> rests{};
  Wide log_factorial = 0;
  for (std::size_t n = 1; n < rests.size(); ++n) {
    const auto x = static_cast<Wide>(n);
    log_factorial += std::log(x);
    rests[n] = static_cast<double>(log_factorial - x * std::log(x) + x);
  }
  return rests;
}();

double lgamma(double x) {
  return is_pole(x) ? infinity : static_cast<double>(boost::math::lgamma(Wide{x}, quiet));
}

double polygamma(double order, double x) {
  if (!is_order(order) || std::isnan(x) || x == -infinity) {
    return not_a_number;
  }
  const int n = static_cast<int>(order);
  if (x == infinity) {
    return n == 0 ? infinity : 0;
  }
  if (is_pole(x)) {
    // Even orders change sign across a pole. Zero is taken from the right.
    if (n % 2 == 1) {
      return infinity;
    }
    if (x == 0) {
      return -infinity;
    }
    return not_a_number;
  }
  const auto result = static_cast<double>(boost::math::polygamma(n, Wide{x}, quiet));
  if (std::isinf(result)) {
    // Boost loses the sign of an overflow, which is that of the nearest pole's term.
    const bool is_negative = n % 2 == 0 && x > std::min(std::round(x), 0.0);
    return std::copysign(result, is_negative ? -1.0 : 1.0);
  }
  return result;
}

double factorial_rest(double order, double x) {
  if (!is_order(order) || order < 2 || std::isnan(x) || x < 0) {
    return not_a_number;
  }
  const int n = static_cast<int>(order);
  if (x < 1000) {
    return static_cast<double>(boost::math::polygamma(n - 1, Wide{x} + 1, quiet) -
                               derivative_of_power(1, n - 2, x));
  }
  // The terms above would cancel, so differentiate Stirling's series.
  return static_cast<double>(
      derivative_of_power(1, n - 1, x) / 2 + derivative_of_power(1, n, x) / 12 -
      derivative_of_power(3, n, x) / 360 + derivative_of_power(5, n, x) / 1260);
}

}  // namespace switchback::detail::single
