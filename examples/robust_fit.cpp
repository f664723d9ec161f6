// Fits a decay of height 5 and rate 0.3 to measurements, two of which are far off.
#include <switchback/switchback.hpp>

namespace sb = switchback;

int main() try {
  const sb::Tensor t = xt::linspace(0.0, 10.0, 40);
  xt::xarray<double> y = (5 * exp(-0.3 * t) + 0.02 * sb::Random(1).normal({40})).array();
  y(20) += 6;
  y(33) += 9;

  const auto residuals = [&](const sb::Params& p) { return p["height"] * exp(-p["rate"] * t) - y; };
  const sb::Params start{{"height", 1.0}, {"rate", 1.0}};
  const auto show = [](std::string_view loss, const auto& fit) {
    fmt::print("{:<8} {}  height {:.2f}  rate {:.3f}\n", loss, fit.status, fit.x["height"],
               fit.x["rate"]);
  };
  show("squares", sb::least_squares(residuals, start));
  show("Cauchy", sb::least_squares(residuals, start, sb::CauchyLoss{.scale = 0.1}));
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
