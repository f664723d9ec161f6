// Problems with hand-written gradients, so that a test of the optimizers leans on nothing else.
#pragma once

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <span>
#include <string_view>
#include <switchback/error.hpp>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/session.hpp>
#include <vector>

namespace by_hand {

namespace sb = switchback;
using sb::detail::FlatResult;
using sb::detail::Problem;
using sb::detail::Rows;
using Vector = std::vector<double>;
using View = std::span<const double>;

inline sb::Params point(const Vector& x) {
  return {{"x", sb::detail::plain_tensor(x)}};
}

template <class Options>
FlatResult optimize(const Problem& task, const sb::Method& method, const Options& options) {
  return sb::detail::Session(task, method, options).finish();
}

/// `f(x, gradient)` returns the value.
template <class F>
Problem problem(const F& f, const Vector& start) {
  return {.objective = [f](View x, Rows, std::span<double> gradient) { return f(x, gradient); },
          .start = point(start)};
}

/// A function of one variable.
template <class F, class Slope>
Problem curve(F f, Slope slope, double start) {
  const auto both = [=](View x, std::span<double> gradient) {
    gradient[0] = slope(x[0]);
    return f(x[0]);
  };
  return problem(both, {start});
}

/// The sum of weight x^2.
inline Problem bowl(const Vector& weights, const Vector& start) {
  const auto f = [weights](View x, std::span<double> gradient) {
    double value = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      value += weights[i] * x[i] * x[i];
      gradient[i] = 2 * weights[i] * x[i];
    }
    return value;
  };
  return problem(f, start);
}

inline double rosenbrock(View x, std::span<double> gradient) {
  const double gap = x[1] - x[0] * x[0];
  gradient[0] = -400 * x[0] * gap - 2 * (1 - x[0]);
  gradient[1] = 200 * gap;
  return 100 * gap * gap + (1 - x[0]) * (1 - x[0]);
}

inline Problem valley() {
  return problem(rosenbrock, {-1.2, 1});
}

inline FlatResult run(const Problem& task, const sb::Method& method,
                      const sb::Options& options = {}) {
  return optimize(task, method, options);
}

/// Checks that `call` throws an Error whose message holds `words`.
template <class Call>
void check_refused(const Call& call, std::string_view words) {
  try {
    call();
    BOOST_ERROR("no error, but expected: " << words);
  } catch (const sb::Error& error) {
    BOOST_TEST(std::string_view(error.what()).contains(words), error.what());
  }
}

}  // namespace by_hand
