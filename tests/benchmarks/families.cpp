// Times the value and gradient of each family of operations, in nanoseconds for an element of x,
// which is a square matrix. An argument names one family.
#include <fmt/format.h>

#include <switchback/switchback.hpp>

#include "timing.hpp"

namespace {

namespace sb = switchback;
using sb::Tensor;
using X = const Tensor&;

struct Family {
  std::string_view name;
  Tensor (*function)(X);
};

constexpr std::array families{
    Family{"arithmetic", [](X x) { return x * x + 2 / x; }},
    Family{"sqrt", [](X x) { return sqrt(x); }},
    Family{"pow", [](X x) { return pow(x, 1.7); }},
    Family{"cube", [](X x) { return pow(x, 3); }},
    Family{"exp", [](X x) { return exp(x); }},
    Family{"expm1", [](X x) { return expm1(x); }},
    Family{"log", [](X x) { return log(x); }},
    Family{"softplus", [](X x) { return softplus(x); }},
    Family{"sin", [](X x) { return sin(x); }},
    Family{"atan2", [](X x) { return atan2(x, 1 - x); }},
    Family{"tanh", [](X x) { return tanh(x); }},
    Family{"erf", [](X x) { return erf(x); }},
    Family{"lgamma", [](X x) { return lgamma(x); }},
    Family{"where", [](X x) { return where(x > 0.5, x, -x); }},
    Family{"clip", [](X x) { return clip(x, 0.3, 0.7); }},
    Family{"amax", [](X x) { return amax(x, 0); }},
    Family{"variance", [](X x) { return variance(x, 1); }},
    Family{"norm", [](X x) { return norm(x, 1); }},
    Family{"prod", [](X x) { return prod(x + 0.5, 1); }},
    Family{"logsumexp", [](X x) { return logsumexp(x, 1); }},
    Family{"softmax", [](X x) { return sb::softmax(x, 1); }},
    Family{"cumsum", [](X x) { return cumsum(x, 1); }},
    Family{"sort", [](X x) { return sort(x, 1); }},
    Family{"transpose", [](X x) { return x * transpose(x); }},
    Family{"concatenate", [](X x) { return sb::concatenate({x, 2 * x}, 1); }},
    Family{"roll", [](X x) { return x - roll(x, 1, 1); }},
    Family{"flip", [](X x) { return x * flip(x, 1); }},
    Family{"matmul", [](X x) { return matmul(x, x); }},
    Family{"solve", [](X x) { return solve(x, x[0]); }},
    Family{"normal_lpdf", [](X x) { return sb::normal_lpdf(0.3, x, 1 + x); }},
};

double nanoseconds(const Family& family, sb::DType dtype, std::size_t side) {
  const Tensor x = cast(Tensor(0.5 + 0.4 * benchmarks::uniform(1, {side, side})), dtype);
  const auto objective = [&](X at) { return sum(square(family.function(at))); };
  const double seconds = benchmarks::best_seconds([&] { return sb::value_and_grad(objective, x); });
  return 1e9 * seconds / static_cast<double>(x.size());
}

}  // namespace

int main(int argc, char** argv) try {
  fmt::print("| family | float64, 31 x 31 | 701 x 701 | float32, 31 x 31 | 701 x 701 |\n");
  for (const Family& family : families) {
    if (argc > 1 && family.name != argv[1]) {
      continue;
    }
    fmt::print("| {} |", family.name);
    for (const sb::DType dtype : {sb::DType::float64, sb::DType::float32}) {
      fmt::print(" {:.1f} | {:.1f} |", nanoseconds(family, dtype, 31),
                 nanoseconds(family, dtype, 701));
    }
    fmt::print("\n");
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "families: {}\n", error.what());
  return 1;
}
