#include <fmt/format.h>

#include <boost/program_options/value_semantic.hpp>
#include <switchback/autodiff.hpp>
#include <switchback/formula/gradient.hpp>

#include "command.hpp"
#include "input.hpp"
#include "json.hpp"

namespace cli {
namespace {

namespace sb = switchback;

/// People type points such as x=1, where many wrong formulas are right.
constexpr int usual_points = 3;
constexpr int most_points = 10'000;

sb::CheckOptions read_options(const po::variables_map& given, int points) {
  if (given.contains("points")) {
    points = given["points"].as<int>();
  }
  if (points < 0 || points > most_points) {
    throw po::error(fmt::format("--points is {}, but must be from 0 to {}.", points, most_points));
  }
  return {.random_points = static_cast<std::size_t>(points)};
}

sb::GradientCheck check(const sb::Formula& formula, const sb::Params& point,
                        const po::variables_map& given) {
  const bool against_tape = given.contains("tape");
  if (!given.contains("gradient")) {
    if (against_tape) {
      throw po::error("--tape needs a --gradient to hold against the tape.");
    }
    return sb::check_gradient(formula, point, read_options(given, 0));
  }
  const sb::GradientFormula gradient(joined(given, "gradient"), point);
  const sb::CheckOptions options = read_options(given, gradient.is_constant() ? 0 : usual_points);
  return against_tape ? sb::compare_gradient(formula, gradient, point, options)
                      : sb::check_gradient(formula, gradient, point, options);
}

void print_json(const sb::GradientCheck& found) {
  Json slopes = Json::array();
  for (const sb::SlopeCheck& slope : found.slopes) {
    slopes.push_back({{"name", slope.name},
                      {"verdict", to_string(slope.verdict)},
                      {"claimed", json_of(slope.claimed)},
                      {"measured", json_of(slope.measured)},
                      {"error", json_of(slope.error)},
                      {"step", json_of(slope.step)}});
  }
  print({{"verdict", to_string(found.verdict)},
         {"reason", found.reason},
         {"mistake", to_string(found.mistake)},
         {"diagnosis", found.diagnosis},
         {"slopes", std::move(slopes)},
         {"evaluations", found.evaluations}});
}

void add_options(po::options_description_easy_init add) {
  add("at", point_value(), "a value for each name, as in x=1,v=[1,2]");
  add("gradient", po::value<std::vector<std::string>>()->value_name("NAME=FORMULA"),
      "your own slope with respect to a name; give one for each. Without it, the tape's gradient "
      "is checked");
  add("points", po::value<int>()->value_name("N"),
      "also check N random points nearby; 3 for your own formulas, else 0");
  add("tape", "hold your gradient against the tape, down to rounding");
}

Exit run(const po::variables_map& given) {
  const sb::Formula formula = read_formula(given, "FORMULA");
  const sb::GradientCheck found = check(formula, read_point(given, "at"), given);
  if (given.contains("json")) {
    print_json(found);
  } else {
    fmt::print("{}\n", found);
  }
  return found ? Exit::success : Exit::not_achieved;
}

const Registration registration({
    .name = "check",
    .summary = "Checks a gradient against finite differences, and names the mistake.",
    .operands = {"FORMULA"},
    .usage = "FORMULA --at POINT [--gradient NAME=FORMULA]... [OPTIONS]",
    .example = R"e("x^2*y" --at x=1,y=2 --gradient "x=2*x*y,y=x^2")e",
    .add_options = add_options,
    .run = run,
});

}  // namespace
}  // namespace cli
