// Objectives that span a user's modules: one tape must serve them all.
#include <switchback/switchback.hpp>

#include "expect.hpp"
#include "plugin.hpp"

namespace sb = switchback;
using Array = xt::xarray<double>;

int main() try {
  // 4 a^2 + 16 a^2 b^2 from the library, and a b from here.
  const auto objective = [](const sb::Tensor& x) { return running_products(x) + x(0) * x(1); };
  const Array gradient = sb::grad(objective, Array{1, 2});
  expect_near(gradient(0), 138);
  expect_near(gradient(1), 65);
  expect_near(sb::hessian(objective, Array{1, 2})(0, 1), 129);
  return report();
} catch (const std::exception& error) {
  fmt::print("{}\n", error.what());
  return 1;
}
