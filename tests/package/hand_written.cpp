// A gradient written by hand is checked and minimized, with no tape.
#include <switchback/switchback.hpp>
#include <vector>

#include "expect.hpp"

namespace sb = switchback;
using Vector = std::vector<double>;

int main() {
  const auto bowl = [](const auto& x) {
    return (x[0] - 3) * (x[0] - 3) + x[0] * x[1] + x[1] * x[1];
  };
  const auto right = [](const Vector& x) { return Vector{2 * (x[0] - 3) + x[1], x[0] + 2 * x[1]}; };
  const auto flipped = [&](const Vector& x) { return Vector{-right(x)[0], right(x)[1]}; };
  const Vector start{0.4, 0.7};

  expect(sb::check_gradient(bowl, right, start).verdict == sb::Verdict::pass);
  expect(sb::compare_gradient(bowl, right, start).verdict == sb::Verdict::pass);
  expect(sb::check_gradient(bowl, flipped, start).mistake == sb::Mistake::sign);
  expect_near(sb::minimize(sb::with_gradient(bowl, right), start).x[0], 4, 1e-6);
  expect(sb::minimize(sb::with_gradient(bowl, flipped), start).status ==
         sb::Status::wrong_gradient);
  return report();
}
