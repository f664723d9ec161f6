#include "require.hpp"

#include <fmt/format.h>

#include <cmath>
#include <switchback/error.hpp>

namespace switchback::detail {

void require(bool holds, std::string_view option, double value, std::string_view rule) {
  if (!holds) {
    throw Error(fmt::format("{} is {}, but must be {}", option, value, rule));
  }
}

void require_positive(std::string_view option, double value) {
  require(value > 0 && std::isfinite(value), option, value, "positive and finite");
}

void require_not_negative(std::string_view option, double value) {
  require(value >= 0 && std::isfinite(value), option, value, "finite and not negative");
}

void require_fraction(std::string_view option, double value) {
  require(value >= 0 && value < 1, option, value, "at least 0 and below 1");
}

void require_dense_size(std::string_view name, std::size_t size, std::string_view remedy) {
  constexpr std::size_t limit = 10'000;
  if (size > limit) {
    throw Error(fmt::format("{} stores a matrix, so it takes at most {} parameters, not {}. {}",
                            name, limit, size, remedy));
  }
}

}  // namespace switchback::detail
