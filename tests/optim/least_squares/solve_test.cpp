#include <boost/test/unit_test.hpp>
#include <numbers>
#include <switchback/optim.hpp>

namespace sb = switchback;
using sb::Scalar;
using sb::Status;
using Scalars = std::vector<Scalar>;

namespace {

sb::LeastSquaresResult<double> root_of(Scalar (*equation)(Scalar), double start) {
  return sb::solve(equation, start);
}

void check_root(Scalar (*equation)(Scalar), double start, double root, double allowed) {
  const auto found = root_of(equation, start);
  BOOST_TEST(found.converged(), found);
  BOOST_TEST(std::abs(found.x - root) <= allowed, found);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(solve)

BOOST_AUTO_TEST_CASE(finds_a_root_at_any_scale) {
  check_root([](Scalar x) { return x * x - 2; }, 1, std::numbers::sqrt2, 2e-15);
  check_root([](Scalar x) { return 1e200 * (x * x - 2); }, 1, std::numbers::sqrt2, 2e-15);
  check_root([](Scalar x) { return 1e-200 * (x * x - 2); }, 1, std::numbers::sqrt2, 2e-15);
  check_root([](Scalar x) { return sin(x); }, 1, 0, 1e-20);
  check_root([](Scalar x) { return log(x) - 30; }, 1, std::exp(30.0), 1);
}

BOOST_AUTO_TEST_CASE(finds_a_multiple_root) {
  check_root([](Scalar x) { return x * x; }, 1, 0, 1e-12);
  check_root([](Scalar x) { return pow(x - 2, 3); }, 1, 2, 1e-7);
  check_root([](Scalar x) { return 1 + cos(x); }, 3, std::numbers::pi, 1e-7);
}

BOOST_AUTO_TEST_CASE(says_no_root_at_a_minimum_with_a_residual_left) {
  BOOST_TEST(root_of([](Scalar x) { return x * x + 1; }, 3).status == Status::no_root);
  BOOST_TEST(root_of([](Scalar x) { return x * x + 1e-12; }, 3).status == Status::no_root);
  BOOST_TEST(root_of([](Scalar x) { return 1e-30 * (2 + sin(x)); }, 3).status == Status::no_root);
  const auto both = sb::solve([](const Scalars& x) { return Scalars{x[0] - 1, x[0] - 1.000001}; },
                              std::vector{0.0});
  BOOST_TEST(both.status == Status::no_root);
}

BOOST_AUTO_TEST_CASE(a_function_that_only_fades_has_no_root) {
  BOOST_TEST(!root_of([](Scalar x) { return exp(x); }, 0).converged());
  BOOST_TEST(!root_of([](Scalar x) { return 1 / x; }, 1).converged());
  BOOST_TEST(!root_of([](Scalar x) { return tanh(x) - 1; }, 1).converged());
  BOOST_TEST(!root_of([](Scalar x) { return sigmoid(x) - 1; }, 1).converged());
  BOOST_TEST(!root_of([](Scalar x) { return exp(-x * x); }, 1).converged());
}

BOOST_AUTO_TEST_CASE(a_wave_finer_than_the_rounding_of_x_gives_no_root) {
  BOOST_TEST(!root_of([](Scalar x) { return sin(x) + 2; }, 1e17).converged());
  BOOST_TEST(!root_of([](Scalar x) { return sin(x) + 1.5; }, 1e16).converged());
}

BOOST_AUTO_TEST_CASE(a_root_counts_where_the_minimizer_cannot_judge) {
  check_root([](Scalar x) { return log(x) + 30; }, 1, std::exp(-30), 1e-26);
  check_root([](Scalar x) { return exp(x) - 2; }, 300, std::numbers::ln2, 1e-15);
  check_root([](Scalar x) { return sqrt(x - 1); }, 3, 1, 1e-14);
}

BOOST_AUTO_TEST_CASE(a_root_with_an_infinite_slope_is_found) {
  check_root([](Scalar x) { return cbrt(x); }, 1, 0, 1e-22);
  check_root([](Scalar x) { return x < 0 ? -sqrt(-x) : sqrt(x); }, 3, 0, 1e-22);
  BOOST_TEST(!root_of([](Scalar x) { return sqrt(x) + 1e-9; }, 1).converged());
}

BOOST_AUTO_TEST_CASE(a_large_equation_hides_no_small_one) {
  const auto with = [](double height) {
    const auto system = [=](const Scalars& z) {
      return Scalars{1e12 * (z[0] - z[1]), 1e-12 * (z[0] * z[0] + z[1] * z[1] - height)};
    };
    return sb::solve(system, std::vector{3.0, 1.0});
  };
  BOOST_TEST(with(8).converged());
  BOOST_TEST(with(8).x[1] == 2.0, boost::test_tools::tolerance(1e-14));
  BOOST_TEST(!with(-8).converged());
}

BOOST_AUTO_TEST_CASE(a_root_outside_the_bounds_is_none) {
  const auto found = sb::solve([](Scalar x) { return x - 2; }, 0.0, {.bounds = {.upper = 1}});
  BOOST_TEST(found.status == Status::no_root);
  BOOST_TEST(found.x == 1);
}

BOOST_AUTO_TEST_CASE(the_linear_solver_keeps_its_name) {
  const xt::xarray<double> A{{2, 0}, {0, 4}};
  BOOST_TEST(sb::solve(A, xt::xarray<double>{2, 2})[1].item() == 0.5);
}

BOOST_AUTO_TEST_SUITE_END()
