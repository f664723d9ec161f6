// Fits the rates of a predator-prey model through its solver. The solver is a template written for
// double: with sb::Scalar in its place, it gives exact gradients.
#include <array>
#include <switchback/switchback.hpp>
#include <vector>

namespace sb = switchback;

/// The prey's numbers once a year, by the midpoint rule, for
/// prey' = prey (birth - predation hunters) and hunters' = hunters (prey - death).
template <class T>
std::vector<T> simulate(const std::vector<T>& rates) {
  const auto change = [&](const T& prey, const T& hunters) {
    return std::array<T, 2>{prey * (rates[0] - rates[1] * hunters), hunters * (prey - rates[2])};
  };
  constexpr int years = 10;
  constexpr int steps_a_year = 100;
  constexpr double h = 1.0 / steps_a_year;
  T prey = 2;
  T hunters = 1;
  std::vector<T> counts;
  for (int step = 1; step <= years * steps_a_year; ++step) {
    const auto early = change(prey, hunters);
    const auto midway = change(prey + h / 2 * early[0], hunters + h / 2 * early[1]);
    prey += h * midway[0];
    hunters += h * midway[1];
    if (step % steps_a_year == 0) {
      counts.push_back(prey);
    }
  }
  return counts;
}

int main() try {
  const std::vector truth{1.1, 0.8, 1.3};
  const std::vector<double> observed = simulate(truth);

  const auto misfit = [&](const std::vector<sb::Scalar>& rates) {
    const std::vector<sb::Scalar> predicted = simulate(rates);
    sb::Scalar total = 0;
    for (std::size_t year = 0; year < observed.size(); ++year) {
      total += square(predicted[year] - observed[year]);
    }
    return total;
  };
  const auto fit = sb::minimize(misfit, std::vector{1.0, 1.0, 1.0});
  fmt::print("{} after {} runs of the solver\n", fit.status, fit.evaluations);
  fmt::print("fitted rates {:.4f}\n", fmt::join(fit.x, ", "));
  fmt::print("true rates   {:.4f}\n", fmt::join(truth, ", "));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
