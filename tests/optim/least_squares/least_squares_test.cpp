#include <switchback/optim.hpp>

#include "optim/driver/runs.hpp"

using namespace by_hand;
using sb::Tensor;
using Array = xt::xarray<double>;
using Matrix = std::vector<Vector>;

namespace {

Tensor location(const Tensor& centre) {
  return centre - Array{1, 2, 3, 4, 100};
}

Vector banana(const Vector& x) {
  return {10 * (x[1] - x[0] * x[0]), 1 - x[0]};
}

Matrix banana_jacobian(const Vector& x) {
  return {{-20 * x[0], 10}, {-1, 0}};
}

const auto bent = sb::with_jacobian(banana, banana_jacobian);

}  // namespace

BOOST_AUTO_TEST_SUITE(least_squares, *boost::unit_test::tolerance(1e-7))

BOOST_AUTO_TEST_CASE(a_line_has_the_textbook_coefficients_and_residuals) {
  const Array t{0, 1, 2, 3};
  const auto fit = sb::least_squares(
      [&](const Tensor& w) { return w[0] + w[1] * t - Array{1, 2, 2, 4}; }, Array{0, 0});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(fit.x(0) == 0.9);
  BOOST_TEST(fit.x(1) == 0.9);
  BOOST_TEST(fit.value == 0.7);
  BOOST_TEST(fit.residuals(2) == 0.7);
}

BOOST_AUTO_TEST_CASE(a_matrix_whose_square_is_singular_is_solved) {
  // Läuchli's: 1 + 1e-18 rounds to 1.
  const Array A{{1, 1}, {1e-9, 0}, {0, 1e-9}};
  const auto fit = sb::least_squares(
      [&](const Tensor& x) { return matmul(A, x) - Array{3, 1e-9, 2e-9}; }, Array{0, 0});
  BOOST_TEST(fit.x(0) == 1, boost::test_tools::tolerance(1e-5));
  BOOST_TEST(fit.x(1) == 2, boost::test_tools::tolerance(1e-5));
}

BOOST_AUTO_TEST_CASE(fewer_residuals_than_parameters_are_fitted) {
  const auto fit =
      sb::least_squares([](const Tensor& x) { return sum(x * x) - 9; }, Array{1, 2, 3});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(fit.value < 1e-20);
}

BOOST_AUTO_TEST_CASE(the_units_of_parameters_do_not_matter) {
  const auto fit_in = [](double unit) {
    const auto residuals = [=](const std::vector<sb::Scalar>& x) {
      return std::vector{10 * (x[1] / unit - x[0] * x[0]), 1 - x[0]};
    };
    return sb::least_squares(residuals, Vector{-1.2, unit}, {.max_iterations = 5});
  };
  BOOST_TEST(fit_in(1e12).x[0] == fit_in(1).x[0]);
}

BOOST_AUTO_TEST_CASE(robust_losses_reach_their_own_minima) {
  BOOST_TEST(sb::least_squares(location, Array{0}).x(0) == 22);
  // The pulls of 1 and 100 cancel, and 3 is the mean of the others.
  const auto huber = sb::least_squares(location, Array{0}, sb::HuberLoss{1.5});
  BOOST_TEST(huber.x(0) == 3);
  BOOST_TEST(huber.value == 3.75 + 2 + 288.75);
  const auto soft = sb::least_squares(location, Array{0}, sb::SoftL1Loss{2});
  const auto cauchy = sb::least_squares(location, Array{0}, sb::CauchyLoss{2});
  const Tensor r = soft.residuals;
  const Tensor s = cauchy.residuals;
  BOOST_TEST((soft.converged() && cauchy.converged()));
  BOOST_TEST(std::abs(sum(r / sqrt(1 + r * r / 4)).item()) < 1e-6);
  BOOST_TEST(std::abs(sum(s / (1 + s * s / 4)).item()) < 1e-6);
}

BOOST_AUTO_TEST_CASE(an_active_bound_is_met_exactly) {
  const auto fit = sb::least_squares(bent, Vector{-1.2, 1}, {.bounds = {.upper = {0.3, 5.0}}});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST((fit.x[0] == 0.3));
  BOOST_TEST(fit.x[1] == 0.09);
}

BOOST_AUTO_TEST_CASE(constraints_hold) {
  const auto fit = sb::least_squares([](const sb::Params& p) { return log(p["s"]) - Array{1, 3}; },
                                     sb::Params{{"s", 100.0, sb::positive}});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(fit.x["s"].item() == std::exp(2.0));
}

BOOST_AUTO_TEST_CASE(a_wrong_jacobian_is_reported) {
  BOOST_TEST(sb::least_squares(bent, Vector{-1.2, 1}).converged());
  for (const auto wrong : {+[](const Vector& x) { return Matrix{{20 * x[0], 10}, {-1, 0}}; },
                           +[](const Vector&) { return Matrix{{1, 2}}; }}) {
    BOOST_TEST(sb::least_squares(sb::with_jacobian(banana, wrong), Vector{-1.2, 1}).status ==
               Status::wrong_gradient);
  }
}

BOOST_FIXTURE_TEST_CASE(a_run_resumes_bit_for_bit, Scratch) {
  const Vector start{-1.2, 1};
  const auto whole = sb::least_squares(bent, start, sb::CauchyLoss{});
  for (std::size_t most = 2; most < 12; ++most) {
    std::filesystem::remove(file);
    sb::least_squares(bent, start, sb::CauchyLoss{},
                      {.max_evaluations = most, .checkpoint = {file}});
    const auto resumed = sb::least_squares(bent, start, sb::CauchyLoss{}, {.checkpoint = {file}});
    BOOST_TEST((resumed.x == whole.x && resumed.iterations == whole.iterations), most);
  }
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused_or_reported) {
  check_refused([] { sb::least_squares(location, Array{0}, sb::HuberLoss{0}); }, "scale");
  check_refused([] { sb::least_squares(location, Array{0}, {.penalty = {.l1 = 1}}); },
                "no penalty");
  BOOST_TEST(sb::least_squares([](const Tensor& x) { return log(x); }, Array{-1}).status ==
             Status::non_finite_start);
}

BOOST_AUTO_TEST_SUITE_END()
