// The elementary functions that have kernels of our own, against the C library in long double.
#include <boost/mpl/list.hpp>
#include <boost/test/unit_test.hpp>
#include <ranges>
#include <switchback/autodiff.hpp>

#include "support/instruction_sets.hpp"

namespace sb = switchback;
using sb::Tensor;
using Floats = boost::mpl::list<float, double>;

namespace {

/// In units in the last place.
template <class T>
double error_of(T found, long double exact) {
  const T nearest = static_cast<T>(exact);
  if (!std::isfinite(nearest) || !std::isfinite(found)) {
    return found == nearest || (std::isnan(found) && std::isnan(nearest)) ? 0 : HUGE_VAL;
  }
  const T size = std::abs(nearest);
  const T unit = std::max(size - std::nextafter(size, T{0}), std::numeric_limits<T>::denorm_min());
  return static_cast<double>(std::abs(found - exact) / unit);
}

/// Numbers of every size and both signs, with more around 1, and with special ones among them.
template <class T>
Tensor arguments() {
  using Limits = std::numeric_limits<T>;
  sb::Random random(7);
  std::vector<T> all{0,
                     Limits::min(),
                     Limits::denorm_min(),
                     Limits::max(),
                     Limits::infinity(),
                     Limits::quiet_NaN(),
                     1};
  const int span = Limits::max_exponent - Limits::min_exponent + Limits::digits;
  for (int i = 0; i < 4000; ++i) {
    const double u = random.uniform();
    const int exponent = Limits::max_exponent - 1 - i % span;
    for (const double x : {2 * u, 25 * u, 0.75 * Limits::max_exponent * u,
                           1 + std::ldexp(u - 0.5, -(i % 40)), std::ldexp(1 + u, exponent)}) {
      all.push_back(static_cast<T>(x));
    }
  }
  const Tensor positive =
      Tensor::generate<T>({all.size()}, [&](auto to) { std::ranges::copy(all, to.begin()); });
  return sb::concatenate({positive, -positive});
}

template <class T>
void check_accuracy(const auto& ours, const auto& exact, double allowed) {
  const Tensor x = arguments<T>();
  support::on_each_instruction_set([&] {
    const Tensor y = ours(x);
    std::pair<double, T> worst;
    for (const auto [at, found] : std::views::zip(x.elements<T>(), y.elements<T>())) {
      worst = std::max(worst, {error_of(found, exact(at)), at});
    }
    BOOST_TEST(worst.first <= allowed, worst.first << " units at " << worst.second);
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_accuracy)

BOOST_AUTO_TEST_CASE_TEMPLATE(exp_is_within_one_unit_in_the_last_place, T, Floats) {
  check_accuracy<T>([](const Tensor& x) { return exp(x); },
                    [](long double x) { return std::exp(x); }, 1);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(log_is_within_one_unit, T, Floats) {
  check_accuracy<T>([](const Tensor& x) { return log(x); },
                    [](long double x) { return std::log(x); }, 1);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(log1p_is_within_two_units, T, Floats) {
  check_accuracy<T>([](const Tensor& x) { return log1p(x); },
                    [](long double x) { return std::log1p(x); }, 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(tanh_is_within_two_units, T, Floats) {
  check_accuracy<T>([](const Tensor& x) { return tanh(x); },
                    [](long double x) { return std::tanh(x); }, 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(small_powers_are_within_four_units, T, Floats) {
  for (int halves = -10; halves <= 10; ++halves) {
    const double exponent = halves / 2.0;
    BOOST_TEST_CONTEXT("to the power " << exponent) {
      check_accuracy<T>([=](const Tensor& x) { return pow(x, exponent); },
                        [=](long double x) { return std::pow(x, exponent); }, 4);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
