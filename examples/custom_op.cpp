// Outside code joins the tape. Here it solves Kepler's equation M = E - e sin E for E, and the
// derivative comes from the equation, not from the solver's steps.
#include <switchback/switchback.hpp>
#include <tuple>

namespace sb = switchback;
using Array = xt::xarray<double>;

/// Newton's method on plain arrays: it knows nothing of the tape.
Array solve_kepler(const Array& mean_anomaly, const Array& eccentricity) {
  Array angle = mean_anomaly;
  for (int i = 0; i < 20; ++i) {
    angle -= (angle - eccentricity * xt::sin(angle) - mean_anomaly) /
             (1 - eccentricity * xt::cos(angle));
  }
  return angle;
}

/// dM = (1 - e cos E) dE - sin E de. One e serves every element, so its adjoint is a sum.
auto pull_back_kepler(const sb::Tensor& adjoint, const sb::Tensor& angle,
                      const sb::Tensor& /*mean_anomaly*/, const sb::Tensor& eccentricity) {
  const sb::Tensor scaled = adjoint / (1 - eccentricity * cos(angle));
  return std::tuple(scaled, sum(scaled * sin(angle)));
}

int main() try {
  const auto kepler = sb::custom_op("kepler", solve_kepler, pull_back_kepler);
  const auto mean_distance = [&](const sb::Params& p) {
    return mean(1 - p["e"] * cos(kepler(p["M"], p["e"])));
  };
  const sb::Params orbit{{"M", Array{0.5, 1.5, 2.5}}, {"e", 0.3}};

  fmt::print("gradient\n{}\n\n", sb::grad(mean_distance, orbit));
  fmt::print("second derivative by e: {:.6f}\n\n", sb::hessian(mean_distance, orbit)(3, 3));
  fmt::print("{}\n", sb::check_pullback(kepler, orbit["M"], orbit["e"]));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
