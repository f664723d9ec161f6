#include <numbers>
#include <switchback/optim.hpp>

#include "optim/by_hand.hpp"

using namespace by_hand;
using sb::Definiteness;
using sb::PointKind;
using sb::Scalar;
using Scalars = std::vector<Scalar>;

namespace {

PointKind kind_of(Scalar (*f)(Scalar), double x, const sb::Bounds& bounds = {}) {
  return sb::classify_point(f, x, {.bounds = bounds}).kind;
}

sb::Classification of_pair(Scalar (*f)(Scalar, Scalar), double x, double y) {
  return sb::classify_point([=](const Scalars& v) { return f(v[0], v[1]); }, Vector{x, y});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(classify_point)

BOOST_AUTO_TEST_CASE(tells_the_textbook_cases_apart) {
  BOOST_TEST(kind_of([](Scalar x) { return x * x; }, 0) == PointKind::minimum);
  BOOST_TEST(kind_of([](Scalar x) { return -x * x; }, 0) == PointKind::maximum);
  BOOST_TEST(kind_of([](Scalar x) { return x * x; }, 0.01) == PointKind::not_stationary);
  BOOST_TEST(kind_of([](Scalar x) { return 1e-30 * x; }, 0) == PointKind::not_stationary);
  BOOST_TEST(kind_of([](Scalar x) { return cos(x); }, std::numbers::pi) == PointKind::minimum);
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return x * y; }, 0, 0).kind == PointKind::saddle);
}

BOOST_AUTO_TEST_CASE(is_inconclusive_at_and_beside_a_flat_point) {
  for (const double x : {0.0, 1e-12, -1e-12}) {
    BOOST_TEST(kind_of([](Scalar t) { return pow(t, 4); }, x) == PointKind::inconclusive);
    BOOST_TEST(kind_of([](Scalar t) { return pow(t, 3); }, x) == PointKind::inconclusive);
  }
  // Rounding leaves a second derivative of -1e-16 here.
  BOOST_TEST(kind_of([](Scalar x) { return x + sin(x); }, std::numbers::pi) ==
             PointKind::inconclusive);
  const auto trough =
      of_pair([](Scalar x, Scalar y) { return square(0.1 * x + 0.7 * y - 0.8); }, 1, 1);
  BOOST_TEST(trough.kind == PointKind::inconclusive);
  BOOST_TEST(trough.definiteness == Definiteness::positive_semidefinite);
  BOOST_TEST(std::isinf(trough.condition_number));
}

BOOST_AUTO_TEST_CASE(is_not_fooled_by_a_kink_or_nan) {
  BOOST_TEST(kind_of([](Scalar x) { return x * x - abs(x); }, 0) == PointKind::inconclusive);
  BOOST_TEST(kind_of([](Scalar x) { return abs(x - 1); }, 1 + 1e-12) == PointKind::inconclusive);
  BOOST_TEST(sb::classify_point([](Scalar x) { return log(x); }, -1.0).definiteness ==
             Definiteness::undefined);
}

BOOST_AUTO_TEST_CASE(does_not_depend_on_units) {
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return 1e20 * x * x + 1e-20 * y * y; }, 0, 0).kind ==
             PointKind::minimum);
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return 1e20 * x * x - 1e-20 * y * y; }, 0, 0).kind ==
             PointKind::saddle);
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return 1e20 * x * x + 1e-20 * y; }, 0, 0).kind ==
             PointKind::not_stationary);
}

BOOST_AUTO_TEST_CASE(gives_the_curvature_at_any_point, *boost::unit_test::tolerance(1e-12)) {
  const auto found = of_pair([](Scalar x, Scalar y) { return x * x + x * y + y * y; }, 5, 7);
  BOOST_TEST(found.kind == PointKind::not_stationary);
  BOOST_TEST(found.definiteness == Definiteness::positive_definite);
  BOOST_TEST(found.eigenvalues == (Vector{1, 3}), boost::test_tools::per_element());
  BOOST_TEST(found.condition_number == 3);
  BOOST_TEST(found.gradient_norm == std::hypot(17, 19));
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return log(x * y); }, 5, 7).definiteness ==
             Definiteness::negative_definite);
  BOOST_TEST(of_pair([](Scalar x, Scalar y) { return x + y; }, 5, 7).definiteness ==
             Definiteness::zero);
}

BOOST_AUTO_TEST_CASE(counts_a_slope_against_a_bound) {
  BOOST_TEST(kind_of([](Scalar x) { return log(x); }, 1, {1, 2}) == PointKind::minimum);
  BOOST_TEST(kind_of([](Scalar x) { return log(x); }, 2, {1, 2}) == PointKind::maximum);
  check_refused([] { kind_of([](Scalar x) { return x; }, 3, {1, 2}); }, "outside its bounds");
}

BOOST_AUTO_TEST_CASE(takes_a_hand_written_gradient) {
  const auto f =
      sb::with_gradient([](const Vector& x, Vector& gradient) { return rosenbrock(x, gradient); });
  BOOST_TEST(sb::classify_point(f, Vector{1, 1}).kind == PointKind::minimum);
  BOOST_TEST(sb::classify_point(f, Vector{0, 1}).definiteness == Definiteness::indefinite);
}

BOOST_AUTO_TEST_SUITE_END()
