#pragma once

#include <switchback/check/check_gradient.hpp>

inline switchback::GradientCheck check_flipped_slope() {
  return switchback::check_gradient([](double x) { return x * x; }, [](double x) { return -2 * x; },
                                    3.0);
}
