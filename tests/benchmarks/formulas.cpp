// What a formula costs beside the same objective in C++: value and gradient, and parsing.
#include <switchback/models.hpp>

#include "timing.hpp"

namespace {

namespace sb = switchback;
using benchmarks::best_seconds;

void time_fit(std::size_t rows) {
  const sb::Tensor x = benchmarks::uniform(1, {rows});
  const sb::Tensor y = benchmarks::uniform(2, {rows});
  const sb::Params data{{"x", x}, {"y", y}};
  const sb::Params point{{"a", 2.0}, {"b", 0.5}};
  const sb::Formula formula("sum((y - a*(1-exp(-b*x)))^2)");
  const auto as_text = [&](const sb::Params& p) { return formula(p, data); };
  const auto as_code = [&](const sb::Params& p) {
    return sum(square(y - p["a"] * (1 - exp(-p["b"] * x))));
  };
  fmt::print("fit:{:<10} formula {:10.2f} us   C++ {:10.2f} us\n", rows,
             1e6 * best_seconds([&] { sb::value_and_grad(as_text, point); }),
             1e6 * best_seconds([&] { sb::value_and_grad(as_code, point); }));
}

void time_long_sum(std::size_t terms) {
  std::string text = "0";
  for (std::size_t i = 0; i < terms; ++i) {
    text += fmt::format("+sin(x*{})", i);
  }
  const sb::Formula formula(text);
  fmt::print("terms:{:<8} parse {:8.2f} ms   Scalars {:8.2f} ms   Tensors {:8.2f} ms\n", terms,
             1e3 * best_seconds([&] { return sb::Formula(text); }),
             1e3 * best_seconds([&] { sb::value_and_grad(formula, std::vector{1.0}); }),
             1e3 * best_seconds([&] { sb::value_and_grad(formula, sb::Params{{"x", 1.0}}); }));
}

}  // namespace

int main() try {
  time_fit(10);
  time_fit(1'000'000);
  time_long_sum(1000);
  time_long_sum(100'000);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
