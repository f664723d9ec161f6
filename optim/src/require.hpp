// Checks of options. Each error gives the option, its value and the rule.
#pragma once

#include <string_view>

namespace switchback::detail {

/// `option` is as in "Momentum: step", and `rule` continues "must be ...".
void require(bool holds, std::string_view option, double value, std::string_view rule);
void require_positive(std::string_view option, double value);
void require_not_negative(std::string_view option, double value);
/// 0 <= value < 1
void require_fraction(std::string_view option, double value);
/// For work that stores a matrix with a row and a column for each of `size` parameters.
void require_dense_size(std::string_view name, std::size_t size, std::string_view remedy);

}  // namespace switchback::detail
