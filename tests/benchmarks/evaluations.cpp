// How many evaluations reach a listed minimum of each problem of Moré, Garbow and Hillstrom.
//
// With `--serve` it lends the problems to peers/evaluations.py, so that SciPy sees the same
// residuals and exact derivatives.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <switchback/optim.hpp>

#include "../optim/least_squares/mgh_problems.hpp"

namespace sb = switchback;

namespace {

/// Both are 0 if no minimum is reached.
struct Cost {
  std::size_t evaluations = 0;
  std::size_t steps = 0;
};

sb::Options noting_first_arrival(const mgh::Problem& problem, Cost& cost) {
  return {.callback = [&](const sb::Progress& progress) {
    if (cost.evaluations == 0 && problem.is_minimum(progress.value)) {
      cost = {progress.evaluations, progress.iteration};
    }
  }};
}

/// A step of `least_squares` takes one Jacobian.
void print_costs() {
  fmt::print("problem\tL-BFGS\tto the end\tresiduals\tJacobians\tto the end\n");
  for (const mgh::Problem& problem : mgh::problems()) {
    const auto objective = [&](const mgh::Scalars& x) { return problem.sum_of_squares(x); };
    Cost lbfgs;
    const auto minimum =
        sb::minimize(objective, problem.start, noting_first_arrival(problem, lbfgs));
    Cost squares;
    const auto fit =
        sb::least_squares(problem.residuals, problem.start, noting_first_arrival(problem, squares));
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\n", problem.name, lbfgs.evaluations, minimum.evaluations,
               squares.evaluations, squares.steps, fit.evaluations);
  }
}

/// Prints each problem's start and minima. Then it answers each line "problem x..." with the
/// residuals and the Jacobian.
void serve() {
  const std::vector<mgh::Problem> problems = mgh::problems();
  for (const mgh::Problem& problem : problems) {
    fmt::print("{}\n{}\n", fmt::join(problem.start, " "), fmt::join(problem.minima, " "));
  }
  std::size_t index = 0;
  while (std::fflush(stdout) == 0 && std::cin >> index) {
    const mgh::Problem& problem = problems.at(index);
    mgh::Vector x(problem.start.size());
    for (double& element : x) {
      std::cin >> element;
    }
    const auto residuals = sb::stack(problem.residuals({x.begin(), x.end()})).array();
    const auto jacobian = sb::jacobian(problem.residuals, x);
    fmt::print("{}\n{}\n", fmt::join(residuals, " "), fmt::join(jacobian, " "));
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count > 1 && std::string_view(arguments[1]) == "--serve") {
    serve();
  } else {
    print_costs();
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
