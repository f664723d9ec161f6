#include <numbers>
#include <switchback/densities/multi_normal.hpp>

#include "support/derivatives.hpp"
#include "support/matrices.hpp"

using namespace support;

namespace {

/// The textbook density of two standard normals with correlation r.
double bivariate(double a, double b, double r) {
  const double rest = 1 - r * r;
  return -(a * a - 2 * r * a * b + b * b) / (2 * rest) -
         std::log(2 * std::numbers::pi * std::sqrt(rest));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(multi_normal)

BOOST_AUTO_TEST_CASE(rows_are_observations_with_a_log_density_each) {
  const Tensor y = Array{{1.5, 0}, {-1, 4}};
  const Tensor mu = Array{1, 2};
  const Tensor covariance = Array{{1, 1.2}, {1.2, 4}};
  const double first = bivariate(0.5, -1, 0.6) - std::log(2);
  const double second = bivariate(-2, 1, 0.6) - std::log(2);
  BOOST_TEST(near(multi_normal_lpdf(y[0], mu, covariance), first));
  BOOST_TEST(near(multi_normal_lpdf(y, mu, covariance), Array{first, second}));
  BOOST_TEST(near(multi_normal_lpdf(y - mu, 0, covariance), Array{first, second}));
  BOOST_TEST(
      near(multi_normal_cholesky_lpdf(y, mu, Array{{1, 0}, {1.2, -1.6}}), Array{first, second}));
  BOOST_TEST(same(multi_normal_lpdf(sb::zeros({0, 2}), mu, covariance), sb::zeros({0})));
}

BOOST_AUTO_TEST_CASE(a_batch_of_covariances_broadcasts) {
  const Tensor covariances = Array{{{1, 0.6}, {0.6, 1}}, {{1, -0.3}, {-0.3, 1}}};
  BOOST_TEST(near(multi_normal_lpdf(Array{1, 2}, 0, covariances),
                  Array{bivariate(1, 2, 0.6), bivariate(1, 2, -0.3)}));
}

BOOST_AUTO_TEST_CASE(every_argument_has_right_slopes) {
  const auto full = [](const Tensor& x) { return multi_normal_lpdf(sin(x), x[0], x) / 10; };
  const auto factored = [](const Tensor& x) {
    return multi_normal_cholesky_lpdf(sin(x), 0.5, x) / 10;
  };
  BOOST_TEST(has_right_slopes(full, positive_definite({3, 3})));
  BOOST_TEST(has_right_slopes(factored, tril(dominant({3, 3}))));
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_named) {
  const Tensor y = Array{1, 2};
  const Tensor indefinite = Array{{1, 2}, {2, 1}};
  BOOST_TEST(refuses([&] { return multi_normal_lpdf(y, y, sb::eye(3)); }, {"lpdf", "(3, 3)"}));
  BOOST_TEST(rejects([&] { return multi_normal_lpdf(y, y, indefinite); }, {"positive definite"}));
  BOOST_TEST(rejects([&] { return multi_normal_cholesky_lpdf(y, y, indefinite); }, {"above"}));
}

BOOST_AUTO_TEST_SUITE_END()
