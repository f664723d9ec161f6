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

}  // namespace switchback::detail
