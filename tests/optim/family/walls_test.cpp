// Bounds and penalties.
#include <switchback/optim.hpp>

#include "optim/driver/runs.hpp"
#include "planted.hpp"

using namespace by_hand;

namespace {

Problem task_of(const planted::Quadratic& quadratic) {
  const auto f = [quadratic](View x, std::span<double> gradient) {
    Vector slopes;
    const double value = quadratic({x.begin(), x.end()}, slopes);
    std::ranges::copy(slopes, gradient.begin());
    return value;
  };
  return problem(f, Vector(quadratic.best.size(), 0.5));
}

/// An element on a wall must be exactly there.
void check_found(const FlatResult& result, const Vector& best, bool is_pressed = true) {
  BOOST_TEST(result.converged(), result.reason);
  for (std::size_t i = 0; i < best.size(); ++i) {
    const bool is_on_wall = is_pressed && (best[i] == 0 || std::abs(best[i]) == 1);
    BOOST_TEST(std::abs(result.x[i] - best[i]) <= (is_on_wall ? 0 : 1e-6), "element " << i);
  }
}

/// Those that find their own steps, and two that do not.
Methods converging_methods() {
  Methods methods = searching_methods();
  methods.append_range(Methods{{"Nesterov", sb::Nesterov{0.05}}, {"AMSGrad", sb::AMSGrad{0.05}}});
  return methods;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(walls)

BOOST_AUTO_TEST_CASE(each_method_ends_exactly_on_active_bounds_and_never_leaves_the_box) {
  for (const auto& [name, method] : converging_methods()) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      planted::Quadratic quadratic(12, 1, seed);
      quadratic.press_on_bounds(0.01);
      double furthest = 0;
      const auto look = [&](View x) {
        furthest = std::max({furthest, -std::ranges::min(x), std::ranges::max(x)});
      };
      BOOST_TEST_INFO_SCOPE(name << ", seed " << seed);
      check_found(run(watched(task_of(quadratic), look), method, {.bounds = {-1, 1}}),
                  quadratic.best);
      BOOST_TEST(furthest <= 1);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_method_gives_exact_zeros_under_an_l1_penalty) {
  for (const auto& [name, method] : converging_methods()) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      planted::Quadratic quadratic(12, 1, seed);
      quadratic.make_sparse(0.1);
      BOOST_TEST_INFO_SCOPE(name << ", seed " << seed);
      check_found(run(task_of(quadratic), method, {.penalty = {.l1 = 0.1}}), quadratic.best);
    }
  }
}

BOOST_AUTO_TEST_CASE(methods_with_curvature_cope_with_bad_conditioning_and_idle_bounds) {
  for (const sb::Method& method :
       std::vector<sb::Method>{sb::LBFGS{}, sb::BFGS{}, sb::Newton{}, sb::NewtonCG{}}) {
    for (const double force : {1e-5, 0.0}) {
      planted::Quadratic quadratic(30, 1000, 1);
      quadratic.press_on_bounds(force);
      check_found(run(task_of(quadratic), method, {.bounds = {-1, 1}}), quadratic.best, force > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(newton_follows_the_bounds_in_a_few_steps) {
  planted::Quadratic quadratic(30, 1000, 2);
  quadratic.make_sparse(1e-4);
  BOOST_TEST(run(task_of(quadratic), sb::Newton{}, {.penalty = {.l1 = 1e-4}}).iterations < 15U);
}

BOOST_AUTO_TEST_CASE(the_elastic_net_shrinks_as_its_formula_says) {
  // (x - c)^2 / 2 + l1 |x| + l2 x^2 / 2 is least at (c - l1) / (1 + l2), or at 0.
  const xt::xarray<double> centres{3, -0.5, -2, 0.5};
  const auto f = [&](const sb::Tensor& x) { return sum(square(x - centres)) / 2; };
  const sb::Options options{.penalty = {.l1 = {1.0, 1.0, 1.0, 0.0}, .l2 = 1}};
  const auto fit = sb::minimize(f, xt::xarray<double>{1, 1, 1, 1}, sb::ProximalGradient{}, options);
  BOOST_TEST(xt::allclose(fit.x, xt::xarray<double>{1, 0, -0.5, 0.25}, 1e-7, 0));
  BOOST_TEST(fit.value == 3.28125 + 1.5 + 0.65625, boost::test_tools::tolerance(1e-12));
  const auto hill = sb::maximize([&](const sb::Tensor& x) { return -f(x); }, fit.x + 1, options);
  BOOST_TEST(hill.value == -fit.value, boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(a_start_outside_is_moved_in_and_equal_bounds_fix_an_element) {
  const auto result = run(valley(), sb::LBFGS{}, {.bounds = {{2.0, -9.0}, {2.0, 9.0}}});
  BOOST_TEST(result.converged());
  BOOST_TEST(result.x[0] == 2);
  BOOST_TEST(result.x[1] == 4.0, boost::test_tools::tolerance(1e-7));
}

BOOST_AUTO_TEST_CASE(a_maximum_on_a_bound_is_not_converged) {
  const auto result = run(bowl({-1}, {0}), sb::LBFGS{}, {.bounds = {0, 1}});
  BOOST_TEST(result.status == Status::stalled);
}

BOOST_AUTO_TEST_CASE(an_infinite_slope_against_a_bound_is_a_minimum) {
  const Problem root =
      curve([](double x) { return std::sqrt(x); }, [](double x) { return 0.5 / std::sqrt(x); }, 3);
  check_found(run(root, sb::LBFGS{}, {.bounds = {.lower = 0}}), {0});
}

BOOST_AUTO_TEST_CASE(bounds_go_by_name_and_hold_in_float32) {
  const sb::Params start{{"a", xt::xarray<float>{5, 5}}, {"b", 5.0}};
  const auto f = [](const sb::Params& p) { return sum(square(p["a"])) + square(p["b"] + 1); };
  const auto fit = sb::minimize(f, start, {.bounds = {.lower = sb::Params{{"a", 0.7}}}});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(fit.x["a"][0].item() == std::nextafter(0.7F, 1.0F));  // 0.7F is below 0.7
  BOOST_TEST(fit.x["b"].item() == -1.0, boost::test_tools::tolerance(1e-4));
}

BOOST_AUTO_TEST_CASE(settings_that_do_not_fit_are_refused) {
  const auto refuses = [](const sb::Bounds& bounds, std::string_view words) {
    check_refused([&] { run(valley(), sb::LBFGS{}, {.bounds = bounds}); }, words);
  };
  refuses({{0.0, 2.0}, 1}, "the bounds of x(1)");
  refuses({.lower = std::nan("")}, "no number lies");
  refuses({.lower = {1.0, 2.0, 3.0}}, "has the shape (3)");
  refuses({.upper = sb::Params{{"y", 1.0}}}, "names 'y'");
}

BOOST_AUTO_TEST_SUITE_END()
