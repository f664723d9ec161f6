#include <fmt/format.h>

#include <boost/program_options/value_semantic.hpp>
#include <optional>
#include <switchback/optim.hpp>
#include <switchback/text/text_table.hpp>

#include "command.hpp"
#include "input.hpp"
#include "json.hpp"
#include "optimizer.hpp"
#include "watch.hpp"

namespace cli {
namespace {

namespace sb = switchback;
using Result = sb::Result<sb::Params>;

/// Beyond this many numbers, the Hessian would take longer than the run.
constexpr std::size_t most_classified = 500;

double number_or_zero(const po::variables_map& given, const std::string& name) {
  return given.contains(name) ? given[name].as<double>() : 0;
}

/// What the arguments ask for.
struct Job {
  explicit Job(const po::variables_map& given)
      : formula(read_formula(given, "FORMULA")),
        start(read_point(given, "start")),
        solves(given.contains("solve")),
        method(read_method(given, solves ? "lm" : "lbfgs")),
        loss(read_loss(given)),
        options(read_run_options(given)),
        goal(given.contains("maximize") ? sb::Goal::maximum : sb::Goal::minimum) {
    options.history = given.contains("history");
    read_number(given, "l1", options.penalty.l1);
    read_number(given, "l2", options.penalty.l2);
    if (method && (solves || loss)) {
      throw po::error("--solve and --loss work with --optimizer lm alone.");
    }
    if (!method && goal == sb::Goal::maximum) {
      throw po::error("lm minimizes squares, so it cannot --maximize. Choose another optimizer.");
    }
    if (solves && loss) {
      throw po::error("--solve takes no --loss. Leave one out.");
    }
    require_folder(given, "history");
  }

  [[nodiscard]] Result run() const {
    if (method) {
      return sb::Optimizer(formula, start, method->method, options, goal).finish();
    }
    // NOLINTNEXTLINE(cppcoreguidelines-slicing): the command does not print the residuals
    return solves ? sb::solve(formula, start, options)
                  : sb::least_squares(formula, start, loss, options);
  }

  [[nodiscard]] sb::Tensor objective(const sb::Params& point) const {
    sb::Tensor values = formula(point);
    if (method) {
      return values;
    }
    return sum(loss ? loss(square(values)) : square(values));
  }

  sb::Formula formula;
  sb::Params start;
  bool solves;
  std::optional<sb::ChosenMethod> method;  ///< none for least squares
  Loss loss;
  sb::Options options;
  sb::Goal goal;
};

/// Of the objective that was minimized, penalties included.
std::optional<sb::Classification> classify(const Job& job, const Result& found,
                                           const po::variables_map& given) {
  if (job.solves || elements_of(found.x).size() > most_classified ||
      found.status == sb::Status::non_finite_start) {
    return std::nullopt;
  }
  const double sign = job.goal == sb::Goal::maximum ? -1 : 1;
  const double l1 = sign * number_or_zero(given, "l1");
  const double l2 = sign * number_or_zero(given, "l2");
  const auto objective = [&](const sb::Params& point) {
    sb::Tensor total = job.objective(point);
    for (const auto& [name, x] : point) {
      total += l1 == 0 && l2 == 0 ? sb::Tensor() : sum(l1 * abs(x) + l2 / 2 * x * x);
    }
    return total;
  };
  const double tolerance = std::max(100 * job.options.tolerance, sb::ClassifyOptions().tolerance);
  return sb::classify_point(objective, found.x,
                            {.tolerance = tolerance, .bounds = job.options.bounds});
}

void print_json(const Result& found, const std::optional<sb::Classification>& point) {
  Json object{{"status", to_string(found.status)},  {"reason", found.reason},
              {"value", json_of(found.value)},      {"iterations", found.iterations},
              {"evaluations", found.evaluations},   {"parameters", json_of(found.x)},
              {"gradient", json_of(found.gradient)}};
  if (point) {
    object["kind"] = to_string(point->kind);
    object["definiteness"] = to_string(point->definiteness);
    object["condition_number"] = json_of(point->condition_number);
  }
  print(object);
}

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

void print_tables(const Result& found, const std::optional<sb::Classification>& point) {
  const auto print_row = [](std::string_view label, const auto& text) {
    fmt::print("{:<13} {}\n", label, text);
  };
  fmt::print("{}: {}\n\n", found.status, found.reason);
  print_row("value", sb::text_of(found.value));
  print_row("iterations", found.iterations);
  print_row("evaluations", found.evaluations);
  if (point) {
    print_row("point", fmt::format("{}: {}", in_words(to_string(point->kind)), point->reason));
  }
  if (point && !point->eigenvalues.empty()) {
    print_row("Hessian",
              fmt::format("{}, with condition number {:.4g}",
                          in_words(to_string(point->definiteness)), point->condition_number));
  }
  if (const std::vector<std::string> names = element_names(found.x); !names.empty()) {
    sb::TextTable table("name", names);
    table.add_column("at", elements_of(found.x));
    table.add_column("gradient", elements_of(found.gradient));
    fmt::print("\n");
    fmt::print("{}", table.text());
  }
}

void add_options(po::options_description_easy_init add) {
  add("start", point_value(), "a value for each name, as in x=1,v=[1,2]");
  add("maximize", "look for a maximum");
  add("solve", "look for a point where each element of the formula is 0");
  add_optimizer_options(add,
                        "By default lbfgs. For lm, Levenberg-Marquardt, the formula gives "
                        "residuals, whose squares are summed");
  add("l1", number_value("X"), "add X |x| for each element");
  add("l2", number_value("X"), "add X x^2/2 for each element");
  add("history", po::value<std::string>()->value_name("FILE"), "write each step there, as CSV");
}

Exit run(const po::variables_map& given) {
  const Job job(given);
  catch_interruptions();
  Result found = job.run();
  explain_interruption(found);
  const auto point = classify(job, found, given);
  (given.contains("json") ? print_json : print_tables)(found, point);
  if (job.options.history) {  // last, so that a bad path does not lose the result
    sb::save_history(found, given["history"].as<std::string>());
  }
  return found.converged() ? Exit::success : Exit::not_achieved;
}

const Registration registration({
    .name = "minimize",
    .summary = "Finds a minimum of a formula, and says what kind of point it is.",
    .operands = {"FORMULA"},
    .usage = "FORMULA --start POINT [OPTIONS]",
    .example = R"e("100*(y-x^2)^2 + (1-x)^2" --start x=-1.2,y=1)e",
    .add_options = add_options,
    .run = run,
});

}  // namespace
}  // namespace cli
