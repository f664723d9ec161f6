// How far each large case is from what this machine could do at best, on one core.
#include <fmt/format.h>

#include "other_workloads.hpp"

namespace {

namespace sb = switchback;
using namespace benchmarks;

/// Work that no method can avoid, or else the seconds for one unit of each kind.
struct Work {
  double bytes = 0;
  double multiply_adds = 0;  ///< in float64, where a lone addition or product counts as one too
  double exponentials = 0;   ///< or logarithms
  double quotients = 0;      ///< or roots
};

double seconds_for_each(double units, const auto& compute) {
  return best_seconds([&] { return compute().item(); }) / units;
}

/// The arithmetic is timed on data that is in the cache.
Work measure_rates() {
  constexpr std::size_t side = 192;
  const Tensor large = uniform(1, {10'000'000});
  const Tensor small = xt::xarray<double>(2 + uniform(2, {side, side}));
  return {.bytes = seconds_for_each(8e7, [&] { return sum(large); }),
          .multiply_adds =
              seconds_for_each(side * side * side, [&] { return sum(matmul(small, small)); }),
          .exponentials = seconds_for_each(side * side, [&] { return sum(exp(small)); }),
          .quotients = seconds_for_each(side * side, [&] { return sum(1 / small); })};
}

void report(const Work& rates, std::string_view name, const Workload& workload, const Work& work) {
  const double memory = work.bytes * rates.bytes;
  const double arithmetic = work.multiply_adds * rates.multiply_adds +
                            work.exponentials * rates.exponentials +
                            work.quotients * rates.quotients;
  const double taken =
      best_seconds([&] { return sb::value_and_grad(workload.objective, workload.start); });
  fmt::print("| {} | {:g} | {:g} | {:g} | {:g} | {:.2f} | {:.2f} | {:.1f} |\n", name,
             work.bytes / 1e6, work.multiply_adds / 1e6, work.exponentials / 1e6,
             work.quotients / 1e6, 1e3 * std::max(memory, arithmetic), 1e3 * taken,
             taken / std::max(memory, arithmetic));
}

}  // namespace

int main() try {
  const Work rates = measure_rates();
  fmt::print("Nanoseconds: a byte {:.3f}, a multiply-add {:.3f}, exp {:.2f}, a quotient {:.2f}\n",
             1e9 * rates.bytes, 1e9 * rates.multiply_adds, 1e9 * rates.exponentials,
             1e9 * rates.quotients);
  report(rates, "rosenbrock:1000000", rosenbrock(1'000'000), {16e6, 8e6});
  report(rates, "logistic:200000", logistic(200'000), {82e6, 20e6, 0.4e6, 0.2e6});
  report(rates, "softmax:50000", softmax(50'000), {44e6, 102e6, 0.55e6, 0.05e6});
  report(rates, "peaks:500000", peaks(500'000), {8e6, 28e6, 3e6, 0.5e6});
  report(rates, "pairwise:1500", pairwise(1500), {0, 34e6, 0, 4.5e6});
  report(rates, "mixture:50000", mixture(50'000), {3.2e6, 38e6, 0.85e6, 0.05e6});
  report(rates, "factorise:500000", factorise(500'000), {12e6, 24e6});
  report(rates, "recurrence:2000", recurrence(2000), {0.3e6, 1.6e6, 0.03e6, 0.03e6});
  report(rates, "mlp:2048", mlp(2048), {8e6, 419e6});
  report(rates, "gp:600", gp(600), {2.9e6, 111e6, 0.36e6, 0.36e6});
  report(rates, "denoise:701", denoise(701), {12e6, 6e6, 0, 1e6});
} catch (const std::exception& error) {
  fmt::print(stderr, "limits: {}\n", error.what());
  return 1;
}
