#pragma once

#include <vector>

#include "support/tensors.hpp"

namespace support {

/// Both signs of numbers of every size, and the special ones.
template <class T>
std::vector<T> probes() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{
      0, 1, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
  sb::Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const double exponent = (2 * random.uniform() - 1) * (i % 3 == 0 ? Limits::max_exponent : 10);
    values.push_back(static_cast<T>(std::exp2(exponent)));
  }
  for (std::size_t i = values.size(); i-- > 0;) {
    values.push_back(-values[i]);
  }
  return values;
}

}  // namespace support
