// A Gaussian process: fit the kernel by its marginal likelihood, then predict with error bars.
#include <cstdio>
#include <switchback/switchback.hpp>

namespace sb = switchback;

/// The squared-exponential covariance between the points `a` and `b`.
sb::Tensor kernel(const sb::Params& p, const sb::Tensor& a, const sb::Tensor& b) {
  const sb::Tensor distance = (expand_dims(a, 1) - b) / exp(p["log_length"]);
  return exp(2 * p["log_height"] - 0.5 * square(distance));
}

int main() try {
  const sb::Tensor t = xt::linspace(0.0, 6.0, 60);
  const sb::Tensor y = sin(t) + 0.1 * sb::Random(1).normal(t.shape());

  const auto covariance = [&](const sb::Params& p) {
    return kernel(p, t, t) + exp(2 * p["log_noise"]) * sb::eye(t.size());
  };
  const auto surprise = [&](const sb::Params& p) {
    return -sb::multi_normal_lpdf(y, 0, covariance(p));
  };
  const sb::Params start{{"log_height", 0.0}, {"log_length", 0.0}, {"log_noise", 0.0}};
  const auto fit = sb::minimize(surprise, start);
  fmt::print("{}: height {:.2f}, length {:.2f}, noise {:.2f}\n", fit.status,
             exp(fit.x["log_height"]), exp(fit.x["log_length"]), exp(fit.x["log_noise"]));

  const sb::Tensor at = xt::xarray<double>{1.5, 4.5, 8.0};
  const sb::Tensor cross = kernel(fit.x, t, at);
  const sb::Tensor weights = solve(covariance(fit.x), cross);
  const sb::Tensor expected = matmul(y, weights);
  const sb::Tensor spread = sqrt(diagonal(kernel(fit.x, at, at)) - sum(weights * cross, 0));
  for (std::size_t i = 0; i < at.size(); ++i) {
    fmt::print("f({:.1f}) = {:5.2f} +- {:.2f}, truly {:5.2f}\n", at[i], expected[i], spread[i],
               sin(at[i]));
  }
  return fit.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
