#include <boost/test/unit_test.hpp>
#include <switchback/optim.hpp>

#include "mgh_problems.hpp"

namespace sb = switchback;

namespace {

/// MINPACK's test, which shares nothing with ours: the residuals vanish, or are at right angles to
/// each column of the Jacobian.
bool is_stationary(const mgh::Problem& problem, const mgh::Vector& x) {
  const sb::Tensor r = sb::stack(problem.residuals({x.begin(), x.end()}));
  const sb::Tensor J = sb::jacobian(problem.residuals, x);
  const sb::Tensor lengths = sqrt(sum(square(J), 0) * sum(square(r)));
  return sum(square(r)).item() < 1e-12 ||
         static_cast<bool>(all(abs(matmul(r, J)) <= 1e-3 * lengths));
}

/// How many of the problems `solve` brings to a listed minimum.
template <class Solve>
std::size_t count_reached(const Solve& solve) {
  std::size_t reached = 0;
  for (const mgh::Problem& problem : mgh::problems()) {
    const auto fit = solve(problem);
    BOOST_TEST((!fit.converged() || is_stationary(problem, fit.x)), problem.name << ": " << fit);
    if (fit.converged() && problem.is_minimum(fit.value)) {
      ++reached;
    } else {
      BOOST_TEST_MESSAGE("  " << problem.name << ": " << fit.status << " at " << fit.value);
    }
  }
  return reached;
}

std::size_t reached_by(std::string_view name, const sb::Method& method) {
  BOOST_TEST_MESSAGE(name);
  return count_reached([&](const mgh::Problem& problem) {
    return sb::minimize([&](const mgh::Scalars& x) { return problem.sum_of_squares(x); },
                        problem.start, method);
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(more_garbow_hillstrom)

BOOST_AUTO_TEST_CASE(least_squares_converges_to_a_listed_minimum_of_all_35) {
  const auto solve = [](const mgh::Problem& problem) {
    return sb::least_squares(problem.residuals, problem.start);
  };
  BOOST_TEST(count_reached(solve) == 35U);
}

BOOST_AUTO_TEST_CASE(lbfgs_does_on_at_least_34) {
  BOOST_TEST(reached_by("LBFGS", sb::LBFGS{}) >= 34U);
}

BOOST_AUTO_TEST_CASE(the_other_methods_with_curvature_do_on_most) {
  BOOST_TEST(reached_by("BFGS", sb::BFGS{}) >= 34U);
  BOOST_TEST(reached_by("Newton", sb::Newton{}) >= 34U);
  BOOST_TEST(reached_by("NewtonCG", sb::NewtonCG{}) >= 32U);
  BOOST_TEST(reached_by("ConjugateGradient", sb::ConjugateGradient{}) >= 30U);
}

BOOST_AUTO_TEST_CASE(distant_starts_give_no_false_convergence) {
  for (const double factor : {10.0, 100.0}) {
    const auto distant = [&](const mgh::Problem& problem) {
      mgh::Vector start = problem.start;
      std::ranges::transform(start, start.begin(), [&](double x) { return factor * x; });
      return start;
    };
    BOOST_TEST_MESSAGE("least_squares, then LBFGS, from " << factor << " times the start");
    count_reached([&](const mgh::Problem& problem) {
      return sb::least_squares(problem.residuals, distant(problem));
    });
    count_reached([&](const mgh::Problem& problem) {
      return sb::minimize([&](const mgh::Scalars& x) { return problem.sum_of_squares(x); },
                          distant(problem));
    });
  }
}

BOOST_AUTO_TEST_CASE(a_valley_that_falls_for_ever_has_no_minimum) {
  // Beale's function sinks toward 0.452 as x goes to minus infinity.
  const mgh::Problem beale = mgh::problems()[4];
  const auto f = [&](const mgh::Scalars& x) { return beale.sum_of_squares(x); };
  const auto check = [](const auto& fit) {
    BOOST_TEST((!fit.converged() || fit.value < 1e-10), fit);
  };
  for (const mgh::Vector& start :
       std::vector<mgh::Vector>{{10, 10}, {100, 100}, {-10, 1.1}, {-3, 2}}) {
    check(sb::least_squares(beale.residuals, start));
    for (const sb::Method& method : std::vector<sb::Method>{sb::LBFGS{}, sb::BFGS{}, sb::NewtonCG{},
                                                            sb::ConjugateGradient{}}) {
      check(sb::minimize(f, start, method));
    }
  }
}

BOOST_AUTO_TEST_CASE(least_squares_parts_terms_that_start_alike) {
  const auto residuals = [](const mgh::Scalars& p) {
    return mgh::each(20, [&](double t) {
      return p[0] * exp(-p[1] * t) + p[2] * exp(-p[3] * t) -
             (2 * std::exp(-t / 10) + 5 * std::exp(-t));
    });
  };
  BOOST_TEST(sb::least_squares(residuals, mgh::Vector{1, 1, 1, 1}).value < 1e-15);
}

BOOST_AUTO_TEST_SUITE_END()
