// Points that look like minima from close up, and minima that look like something else.
#include <boost/test/unit_test.hpp>
#include <numbers>
#include <switchback/optim.hpp>

namespace sb = switchback;
using sb::Tensor;
using Array = xt::xarray<double>;
using X = const Tensor&;
using Function = std::function<Tensor(X)>;

namespace {

std::vector<sb::Result<Array>> runs(const Function& f, const Array& start,
                                    const sb::Options& options = {}) {
  std::vector<sb::Result<Array>> results;
  for (const sb::Method& method : {sb::Method(sb::LBFGS{}), sb::Method(sb::BFGS{}),
                                   sb::Method(sb::Newton{}), sb::Method(sb::NewtonCG{})}) {
    results.push_back(sb::minimize(f, start, method, options));
  }
  return results;
}

void check_never_converges(const Function& f, const Array& start, const sb::Options& options = {}) {
  for (const sb::Result<Array>& run : runs(f, start, options)) {
    BOOST_TEST(!run.converged(), run);
  }
}

void check_converges_only_below(double value, const Function& f, const Array& start) {
  for (const sb::Result<Array>& run : runs(f, start)) {
    BOOST_TEST((!run.converged() || run.value < value), run);
  }
}

void check_reaches(double minimizer, const Function& f, double start) {
  const auto run = sb::minimize(f, Array{start});
  BOOST_TEST(run.converged(), run);
  BOOST_TEST(run.x(0) == minimizer, boost::test_tools::tolerance(1e-7));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(false_minima)

BOOST_AUTO_TEST_CASE(an_inflection_hidden_by_cancellation_is_no_minimum) {
  for (const double start : {1.0, 2.2, 3.0, 5.0, 7.0}) {
    check_never_converges([](X x) { return sum(x * x * x - 3 * x * x + 3 * x); }, {start});
    check_never_converges([](X x) { return sum(x - sin(x)); }, {start});
    check_never_converges([](X x) { return sum(sinh(x) - x); }, {start});
    check_never_converges([](X x) { return sum(exp(x) - x - x * x / 2); }, {start});
  }
}

BOOST_AUTO_TEST_CASE(a_flat_saddle_off_the_axes_is_no_minimum) {
  check_never_converges([](X p) { return square(p[0] + p[1] - 1) + pow(p[0] - p[1], 3); },
                        {2.3, 0.4});
  check_never_converges([](X p) { return square(p[0] + p[1]) - pow(p[0] - p[1], 4); }, {1, 1});
}

BOOST_AUTO_TEST_CASE(a_flat_minimum_hidden_by_cancellation_is_still_one) {
  const auto run =
      sb::minimize([](X p) { return square(p[0] + p[1]) + pow(p[0] - p[1], 4); }, Array{1, 1});
  BOOST_TEST(run.converged(), run);
}

BOOST_AUTO_TEST_CASE(one_way_down_among_many_ways_up_is_found) {
  for (const auto& [size, lowest_curvature] : {std::pair(100UZ, -0.4), std::pair(10UZ, -0.02)}) {
    const Array signs =
        xt::cos(std::numbers::pi * xt::arange<double>(0, static_cast<double>(size)));
    const double share = (1 - lowest_curvature / 2) / static_cast<double>(size);
    check_never_converges([&](X v) { return sum(v * v) - share * square(sum(v * signs)); },
                          xt::ones<double>({size}));
  }
}

BOOST_AUTO_TEST_CASE(a_line_through_timestamps_converges_only_at_the_fit) {
  for (const double gap : {1.0, 60.0, 3600.0}) {
    const Array times = 1.7e9 + gap * Array{0, 1, 2};
    const auto misfit = [&](X p) { return sum(square(p[0] + p[1] * times - Array{1, 2, 3})); };
    for (const Array& start : {Array{-1e7, 0.01}, Array{1, 1}, Array{0, 0}, Array{100, -1e-3}}) {
      check_converges_only_below(1e-6, misfit, start);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_term_that_has_underflowed_does_not_hide_behind_a_live_one) {
  const Array times{1000, 2000, 3000};
  const auto decay = [&](X p) { return p[0] * exp(-p[1] * times) + p[2] - Array{3, 2, 1.5}; };
  BOOST_TEST(sb::least_squares(decay, Array{1, 1, 0}).status == sb::Status::stalled);
  check_never_converges([](X p) { return p[1] * p[1] - exp(-p[0] * p[0]); }, {40, 1});
}

BOOST_AUTO_TEST_CASE(a_parameter_that_does_not_matter_stops_nothing) {
  const auto run = sb::minimize([](X p) { return square(p[0] - detach(p[1])); }, Array{1, 2, 3});
  BOOST_TEST(run.converged(), run);
}

BOOST_AUTO_TEST_CASE(a_pole_is_no_minimum_but_a_cusp_is) {
  check_never_converges([](X x) { return sum(log(x * x)); }, {3});
  check_never_converges([](X x) { return sum(-1 / abs(x)); }, {3});
  check_never_converges([](X p) { return -1 / sum(p * p); }, {2.3, 1});
  BOOST_TEST(sb::minimize([](X x) { return sum(sqrt(abs(x))); }, Array{3}).converged());
}

BOOST_AUTO_TEST_CASE(a_slope_that_just_cancels_the_penalty_leaves_the_curvature_to_decide) {
  check_never_converges([](X x) { return sum(x - x * x); }, {0}, {.penalty = {.l1 = 1}});
}

BOOST_AUTO_TEST_CASE(a_far_or_steep_start_loosens_nothing) {
  check_reaches(1, [](X x) { return sum(square(x - 1)); }, 1e16);
  check_reaches(std::numbers::ln2, [](X x) { return sum(exp(x) - 2 * x); }, 600);
  check_reaches(1, [](X x) { return sum(cosh(x - 1)); }, 600);
}

BOOST_AUTO_TEST_CASE(a_gradient_that_has_underflowed_is_not_classed_a_minimum) {
  const auto cube = [](X x) { return sum(x * x * x); };
  BOOST_TEST((sb::classify_point(cube, Array{1e-200}).kind == sb::PointKind::inconclusive));
}

BOOST_AUTO_TEST_SUITE_END()
