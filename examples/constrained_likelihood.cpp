// Fits a mixture of two normal distributions by maximum likelihood. The constraints hold throughout
// the search, and the objective and the result are on the natural scale.
#include <switchback/switchback.hpp>

namespace sb = switchback;
using Array = xt::xarray<double>;

int main() try {
  sb::Random random(1);
  const sb::Tensor sample =
      sb::concatenate({-2 + 0.5 * random.normal({3000, 1}), 1 + 1.5 * random.normal({7000, 1})});

  const auto log_likelihood = [&](const sb::Params& p) {
    const sb::Tensor each = log(p["weight"]) + normal_lpdf(sample, p["mean"], p["sigma"]);
    return sum(logsumexp(each, 1));
  };
  const sb::Params start{{"weight", Array{0.5, 0.5}, sb::simplex},
                         {"mean", Array{-1, 1}, sb::ordered},
                         {"sigma", Array{1, 1}, sb::positive}};

  const auto fit = sb::maximize(log_likelihood, start);
  fmt::print("{} in {} iterations\n", fit.status, fit.iterations);
  for (const auto& [name, value] : fit.x) {
    fmt::print("{:<7}{:.2f}\n", name, value);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
