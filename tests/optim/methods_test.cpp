// Directions and step rules, against steps worked out by hand.
#include <algorithm>
#include <numeric>

#include "optim/by_hand.hpp"

using namespace by_hand;
using boost::test_tools::tolerance;

namespace {

/// The points of x^2 from 1.
Vector path(const sb::Method& method, std::size_t steps) {
  Vector points;
  for (const auto& point :
       run(bowl({1}, {1}), method, {.max_iterations = steps, .history = true}).history) {
    points.push_back(point.x[0]);
  }
  return points;
}

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector minus(Vector a, const Vector& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

Vector times(Vector a, const Vector& b) {
  std::ranges::transform(a, b, a.begin(), std::multiplies());
  return a;
}

/// The inverse of the diagonal of the BFGS update of c / d, where c balances s'Bs against y'Dy;
/// scaled so that y'Dy = s.y.
Vector updated_diagonal(Vector d, const Vector& s, const Vector& y) {
  Vector b_s(s.size());
  std::ranges::transform(s, d, b_s.begin(), std::divides());
  const double s_b_s = dot(s, b_s);
  const double s_y = dot(s, y);
  const double c = std::sqrt(dot(y, times(d, y)) / s_b_s);
  for (std::size_t i = 0; i < d.size(); ++i) {
    d[i] = 1 / (c / d[i] - c * b_s[i] * b_s[i] / s_b_s + y[i] * y[i] / s_y);
  }
  return times(d, Vector(d.size(), s_y / dot(y, times(d, y))));
}

Vector gradient_of(const Problem& task, const Vector& x) {
  Vector gradient(x.size());
  task.objective(x, {}, gradient);
  return gradient;
}

/// H v by the definition of BFGS, over the steps between `points`.
// NOLINTNEXTLINE(misc-no-recursion)
Vector bfgs_times(const Problem& task, std::span<const Vector> points, const Vector& diagonal,
                  Vector v) {
  if (points.size() == 1) {
    return times(diagonal, v);
  }
  const Vector& from = points[points.size() - 2];
  const Vector s = minus(points.back(), from);
  const Vector y = minus(gradient_of(task, points.back()), gradient_of(task, from));
  const double along = dot(s, v) / dot(s, y);
  for (std::size_t i = 0; i < v.size(); ++i) {
    v[i] -= along * y[i];
  }
  v = bfgs_times(task, points.first(points.size() - 1), diagonal, v);
  const double back = dot(y, v) / dot(s, y);
  for (std::size_t i = 0; i < v.size(); ++i) {
    v[i] += (along - back) * s[i];
  }
  return v;
}

/// Calls `check(decrease, promised, slope ratio)` for 40 steepest steps down the valley.
template <class Check>
void for_each_search(const sb::Step& rule, const Check& check) {
  const auto history =
      run(valley(), sb::GradientDescent{rule}, {.max_iterations = 40, .history = true}).history;
  BOOST_TEST_REQUIRE(history.size() == 41U);
  for (std::size_t t = 1; t < history.size(); ++t) {
    const Vector g = gradient_of(valley(), history[t - 1].x);
    check(history[t - 1].value - history[t].value, history[t].step * dot(g, g),
          dot(g, gradient_of(valley(), history[t].x)) / dot(g, g));
  }
}

struct SignDescent {
  static void direction(const sb::Iterate& at, std::span<double> p) {
    std::ranges::transform(at.gradient, p.begin(), [](double g) { return g > 0 ? -1 : 1; });
  }
};

struct Uphill {
  static void direction(const sb::Iterate& at, std::span<double> p) {
    std::ranges::copy(at.gradient, p.begin());
  }
};

struct Thirds {
  static std::optional<double> search(sb::Line& line) {
    double step = 9;
    while (line.at(step).change >= 0) {
      step /= 3;
    }
    return step;
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(methods)

BOOST_AUTO_TEST_CASE(a_constant_step_scales_the_gradient) {
  BOOST_TEST(path(sb::GradientDescent{.step = 0.25}, 3) == (Vector{1, 0.5, 0.25, 0.125}));
  BOOST_TEST(path(sb::GradientDescent{.step = 1}, 3) == (Vector{1, -1, 1, -1}));
}

BOOST_AUTO_TEST_CASE(schedules_count_from_zero) {
  BOOST_TEST(path(sb::GradientDescent{sb::InverseTime{0.25}}, 3) == (Vector{1, 0.5, 0.375, 0.3125}),
             tolerance(1e-15) << boost::test_tools::per_element());
  BOOST_TEST(path(sb::GradientDescent{sb::InverseSqrt{0.25}}, 2).back() == 0.5 - std::sqrt(2) / 8,
             tolerance(1e-15));
  const auto warm_up = [](auto t) { return 0.125 * static_cast<double>(t); };
  BOOST_TEST(path(sb::GradientDescent{warm_up}, 3) == (Vector{1, 1, 0.75, 0.375}));
}

BOOST_AUTO_TEST_CASE(momentum_keeps_the_step_inside_the_velocity) {
  // v = -1/2, then -1/8 - 1/4, then -3/32 - 1/16
  BOOST_TEST(path(sb::Momentum{0.25, 0.25}, 3) == (Vector{1, 0.5, 0.125, -0.03125}));
  // v = -1/2, then -1/4 - 1/8; with the step outside it would be -1/8 - 1/8
  BOOST_TEST(path(sb::Momentum{sb::InverseTime{0.25}, 0.5}, 2) == (Vector{1, 0.5, 0.125}));
}

BOOST_AUTO_TEST_CASE(lbfgs_follows_the_bfgs_update_of_its_latest_steps) {
  Vector weights(4103);  // more than two tiles
  std::ranges::iota(weights, 1);
  const Problem task = bowl(weights, Vector(weights.size(), 1));
  const auto history =
      run(task, sb::LBFGS{.memory = 3}, {.max_iterations = 9, .history = true}).history;
  std::vector<Vector> points{history[0].x};
  Vector diagonal(weights.size(), 1);
  for (std::size_t t = 1; t < 9; ++t) {
    points.push_back(history[t].x);
    const Vector g = gradient_of(task, points[t]);
    const Vector y = minus(g, gradient_of(task, points[t - 1]));
    diagonal = updated_diagonal(diagonal, minus(points[t], points[t - 1]), y);
    const auto latest = std::span(points).last(std::min<std::size_t>(t + 1, 4));
    Vector step = bfgs_times(task, latest, diagonal, g);
    std::ranges::for_each(step, [&](double& element) { element *= history[t + 1].step; });
    const Vector error = minus(minus(points[t], step), history[t + 1].x);
    BOOST_TEST(dot(error, error) < 1e-22 * dot(step, step));
  }
}

BOOST_AUTO_TEST_CASE(lbfgs_skips_a_step_with_negative_curvature) {
  const auto cosine =
      curve([](double x) { return std::cos(x); }, [](double x) { return -std::sin(x); }, 0.1);
  BOOST_TEST(run(cosine, sb::LBFGS{.step = 0.5}, {.max_iterations = 3}).x[0] == 1.6,
             tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(goldstein_armijo_steps_lie_between_their_two_lines) {
  for (const auto rule : {sb::GoldsteinArmijo{}, {0.6, 0.7}, {0.01, 0.02}}) {
    for_each_search(rule, [&](double decrease, double promised, double) {
      BOOST_TEST(decrease >= rule.c1 * promised);
      BOOST_TEST(decrease <= rule.c2 * promised);
    });
  }
}

BOOST_AUTO_TEST_CASE(wolfe_steps_decrease_and_flatten) {
  for (const auto rule : {sb::Wolfe{}, {0.01, 0.1}}) {
    for_each_search(rule, [&](double decrease, double promised, double slope_ratio) {
      BOOST_TEST(decrease >= rule.c1 * promised);
      BOOST_TEST(std::abs(slope_ratio) <= rule.c2);
    });
  }
}

BOOST_AUTO_TEST_CASE(bracketing_finds_the_minimum_along_the_line) {
  for (const double size : {1e-9, 1.0, 1e9}) {
    const Problem task = bowl({1, 10}, {10 * size, size});  // g.g / g'Hg = 1/11
    const sb::Options once{.max_iterations = 1, .history = true};
    const auto fine = run(task, sb::GradientDescent{sb::Bracketing{}}, once);
    const auto coarse = run(task, sb::GradientDescent{sb::Bracketing{.tolerance = 0.1}}, once);
    BOOST_TEST(fine.history[1].step == 1.0 / 11, tolerance(1e-6));
    BOOST_TEST(coarse.history[1].step == 1.0 / 11, tolerance(0.1));
    BOOST_TEST(coarse.evaluations + 10 < fine.evaluations);
  }
}

BOOST_AUTO_TEST_CASE(a_users_direction_and_line_search_plug_in) {
  BOOST_TEST(path({.direction = SignDescent{}, .step = 0.375}, 4) ==
             (Vector{1, 0.625, 0.25, -0.125, 0.25}));
  BOOST_TEST(path(sb::GradientDescent{Thirds{}}, 2).back() == 1.0 / 9, tolerance(1e-14));
  BOOST_TEST(run(bowl({1, 3}, {2, 1}), {.direction = SignDescent{}}).converged());
}

BOOST_AUTO_TEST_CASE(an_uphill_direction_gives_way_to_steepest_descent) {
  BOOST_TEST(run(bowl({1, 3}, {2, 1}), {.direction = Uphill{}}).converged());
}

BOOST_AUTO_TEST_CASE(a_method_used_twice_starts_afresh) {
  const auto counting = [calls = 0](std::size_t) mutable { return 1e-4 / ++calls; };
  for (const sb::Method& method : {sb::Method(sb::Momentum{counting}), sb::Method(sb::LBFGS{})}) {
    const Vector first = run(valley(), method, {.max_iterations = 9}).x;
    BOOST_TEST(run(valley(), method, {.max_iterations = 9}).x == first);
  }
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused_before_any_evaluation) {
  const auto untouched =
      problem([](View, std::span<double>) -> double { throw std::logic_error("evaluated"); }, {1});
  const auto refused = [&](auto make, std::string_view words) {
    check_refused([&] { run(untouched, make()); }, words);
  };
  refused([] { return sb::GradientDescent{-0.1}; }, "step is -0.1, but must be positive");
  refused([] { return sb::SGD{std::nan("")}; }, "step is nan");
  refused([] { return sb::Momentum{0.1, 1}; }, "momentum is 1, but must be at least 0 and below 1");
  refused([] { return sb::SGD{0.1, -1}; }, "SGD: momentum is -1");
  refused([] { return sb::LBFGS{.memory = 0}; }, "memory is 0, but must be at least 1");
  refused([] { return sb::LBFGS{sb::Wolfe{.c2 = 1}}; }, "Wolfe: c2 is 1");
  refused([] { return sb::LBFGS{sb::GoldsteinArmijo{0.5, 0.5}}; }, "c1 is 0.5, but must be betw");
  refused([] { return sb::LBFGS{sb::Bracketing{0}}; }, "Bracketing: tolerance is 0");
  refused([] { return sb::SGD{sb::InverseSqrt{0}}; }, "InverseSqrt: initial is 0");
  refused([] { return sb::SGD{sb::InverseTime{-2}}; }, "InverseTime: initial is -2");
  check_refused([&] { run(untouched, sb::LBFGS{}, {.tolerance = -1}); }, "tolerance is -1");
  check_refused([&] { run(untouched, sb::LBFGS{}, {.stop = sb::SmallStep{-1}}); }, "length is -1");
}

BOOST_AUTO_TEST_CASE(a_schedule_that_turns_negative_is_refused) {
  const auto falling = [](std::size_t t) { return 0.25 - 0.25 * static_cast<double>(t); };
  check_refused([&] { path(sb::GradientDescent{falling}, 5); }, "step at t = 2 is -0.25");
}

BOOST_AUTO_TEST_SUITE_END()
