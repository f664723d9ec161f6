// The gradient check passes, fails, or says why it cannot tell.
#include <switchback/switchback.hpp>

namespace sb = switchback;
using Array = xt::xarray<double>;

int main() {
  const auto normalized = [](const sb::Tensor& x) { return x[0] / sqrt(sum(x * x)); };
  fmt::print("{}\n\n", sb::check_gradient(normalized, Array{3, 4}));

  // The same values, but the tape is told that the length is a constant.
  const auto detached = [](const sb::Tensor& x) { return x[0] / detach(sqrt(sum(x * x))); };
  fmt::print("{}\n\n", sb::check_gradient(detached, Array{3, 4}));

  // |x| has no slope at 0.
  const auto kinked = [](const sb::Tensor& x) { return sum(abs(x)); };
  fmt::print("{}\n", sb::check_gradient(kinked, Array{3, 0}));
}
