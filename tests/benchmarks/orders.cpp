// What each order of derivative costs, on the large size of each tensor workload.
#include <fmt/format.h>

#include "workloads.hpp"

namespace sb = switchback;
using namespace benchmarks;

int main(int argc, char** argv) try {
  const std::vector<std::string_view> chosen(argv + 1, argv + argc);
  fmt::print("{:<20}{:>10}{:>13}{:>10}{:>16}{:>14}\n", "case", "value ms", "gradient ms", "hvp ms",
             "gradient/value", "hvp/gradient");
  for (const Family& family : families) {
    if (!chosen.empty() && std::ranges::count(chosen, family.name) == 0) {
      continue;
    }
    const Workload work = family.make(family.large);
    const double value = best_seconds([&] { return work.objective(work.start).item(); });
    const double gradient =
        best_seconds([&] { return sb::value_and_grad(work.objective, work.start); });
    const double hvp =
        best_seconds([&] { return sb::hvp(work.objective, work.start, work.start); });
    fmt::print("{:<20}{:>10.2f}{:>13.2f}{:>10.2f}{:>16.2f}{:>14.2f}\n",
               fmt::format("{}:{}", family.name, family.large), 1e3 * value, 1e3 * gradient,
               1e3 * hvp, gradient / value, hvp / gradient);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "orders: {}\n", error.what());
  return 1;
}
