// Times templated code on plain doubles, and its derivatives on Scalars.
#include <fmt/format.h>

#include "scalar_workloads.hpp"
#include "timing.hpp"

namespace {

namespace sb = switchback;
using namespace benchmarks;

std::vector<double> uniform_vector(std::uint64_t stream, std::size_t size) {
  const xt::xarray<double> values = uniform(stream, {size});
  return {values.begin(), values.end()};
}

void time_case(std::string_view name, std::size_t size, std::size_t inputs, const auto& function) {
  const std::vector<double> x = uniform_vector(1, inputs);
  volatile double kept = 0;  // so that the plain run is not optimized away
  const double plain = best_seconds([&] { kept = function(x); });
  const double gradient = best_seconds([&] { return sb::value_and_grad(function, x); });
  const double hvp = best_seconds([&] { return sb::hvp(function, x, x); });
  fmt::print("{:<20}{:>12.1f}{:>13.1f}{:>12.1f}{:>14.2f}\n", fmt::format("{}:{}", name, size),
             1e6 * plain, 1e6 * gradient, 1e6 * hvp, hvp / gradient);
}

}  // namespace

int main() try {
  fmt::print("{:<20}{:>12}{:>13}{:>12}{:>14}\n", "case", "doubles us", "gradient us", "hvp us",
             "hvp/gradient");
  for (const std::size_t n : {50, 50'000}) {
    time_case("ode", n, 6, [&](const auto& x) { return ode(x, n); });
  }
  for (const std::size_t n : {8, 150}) {
    time_case("elimination", n, n * n, [&](const auto& x) { return elimination(x, n); });
  }
  for (const std::size_t n : {20, 50'000}) {
    const std::vector<double> shocks = uniform_vector(2, 12 * n);
    time_case("paths", n, 12, [&](const auto& x) { return paths(x, shocks); });
  }
  for (const std::size_t n : {12, 800}) {
    time_case("atoms", n, 3 * n, [](const auto& x) { return atoms(x); });
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "scalars: {}\n", error.what());
  return 1;
}
