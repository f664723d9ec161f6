#include "plugin.hpp"

#include <vector>

namespace sb = switchback;

sb::Scalar running_products(const sb::Tensor& x) {
  const sb::Tensor doubled = 2 * x;
  std::vector<sb::Scalar> products{doubled(0)};
  for (std::size_t i = 1; i < x.size(); ++i) {
    products.push_back(products.back() * doubled(i));
  }
  return sum(square(sb::stack(products)));
}
