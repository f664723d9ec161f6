// Smooth functions of one variable, crossed with hard conditions and planted bugs, at seeded random
// points.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <random>
#include <string_view>

#include "hand_written.hpp"
#include "study.hpp"

namespace {

namespace sb = switchback;
using namespace study;
using Curve = std::function<double(double)>;

struct Formula {
  std::string_view name;
  double (*value)(double);
  double (*slope)(double);
};

// Each is smooth for x in [0.2, 2].
const std::array<Formula, 12> formulas{{
    {"square", [](double x) { return x * x; }, [](double x) { return 2 * x; }},
    {"linear", [](double x) { return 3 * x - 1; }, [](double) { return 3.0; }},
    {"sin", [](double x) { return std::sin(x); }, [](double x) { return std::cos(x); }},
    {"exp", [](double x) { return std::exp(3 * x); }, [](double x) { return 3 * std::exp(3 * x); }},
    {"log", [](double x) { return std::log(x); }, [](double x) { return 1 / x; }},
    {"sqrt", [](double x) { return std::sqrt(x); }, [](double x) { return 0.5 / std::sqrt(x); }},
    {"inverse", [](double x) { return 1 / x; }, [](double x) { return -1 / (x * x); }},
    {"tanh", [](double x) { return std::tanh(x); },
     [](double x) { return 1 / std::pow(std::cosh(x), 2); }},
    {"bell", [](double x) { return std::exp(-x * x); },
     [](double x) { return -2 * x * std::exp(-x * x); }},
    {"entropy", [](double x) { return x * std::log(x); }, [](double x) { return std::log(x) + 1; }},
    {"wave", [](double x) { return std::sin(40 * x); },
     [](double x) { return 40 * std::cos(40 * x); }},
    {"expanded cube", [](double x) { return x * x * x - 9 * x * x + 27 * x - 27; },
     [](double x) { return 3 * (x - 3) * (x - 3); }},
}};

struct Problem {
  Curve f;
  double x;
  double slope;
  sb::DType dtype = sb::DType::float64;
};

struct Condition {
  std::string_view name;
  /// Makes `p` harder. `level` lies in [0, 1].
  Problem (*apply)(const Problem& p, double level);
};

const std::array<Condition, 14> conditions{{
    {"plain", [](const Problem& p, double) { return p; }},
    {"offset",
     [](const Problem& p, double level) {
       return Problem{[=](double x) { return between(1e3, 1e12, level) + p.f(x); }, p.x, p.slope};
     }},
    {"cancelled offset",
     [](const Problem& p, double level) {
       const double offset = between(1e3, 1e12, level);
       return Problem{[=](double x) { return (offset + p.f(x)) - offset; }, p.x, p.slope};
     }},
    {"scaled f",
     [](const Problem& p, double level) {
       const double scale = between(1e-100, 1e100, level);
       return Problem{[=](double x) { return scale * p.f(x); }, p.x, scale * p.slope};
     }},
    {"scaled x",
     [](const Problem& p, double level) {
       const double scale = between(1e-12, 1e12, level);
       return Problem{[=](double x) { return p.f(x / scale); }, p.x * scale, p.slope / scale};
     }},
    {"shifted x",
     [](const Problem& p, double level) {
       const double shift = std::round(between(1e2, 1e8, level));
       return Problem{[=](double x) { return p.f((x - shift) + p.x); }, shift, p.slope};
     }},
    {"x near zero",
     [](const Problem& p, double level) {
       const double start = between(1e-20, 1e-3, level);
       return Problem{[=](double x) { return p.f((x - start) + p.x); }, start, p.slope};
     }},
    {"noise",
     [](const Problem& p, double level) {
       const double noise = between(1e-14, 1e-5, level);
       return Problem{[=](double x) { return p.f(x) + noise * jitter(x); }, p.x, p.slope};
     }},
    {"float32 inside",
     [](const Problem& p, double) {
       return Problem{[=](double x) { return in_float(p.f(in_float(x))); }, p.x, p.slope};
     }},
    {"float32 in one term",
     [](const Problem& p, double level) {
       const double offset = between(1e-2, 1e2, level);
       return Problem{[=](double x) { return in_float(offset + p.f(x)) + p.slope * x; }, p.x,
                      2 * p.slope};
     }},
    {"float32",
     [](const Problem& p, double) {
       return Problem{[=](double x) { return in_float(p.f(x)); }, p.x, p.slope, sb::DType::float32};
     }},
    {"kink nearby",
     [](const Problem& p, double level) {
       const double kink = p.x - between(1e-9, 1e-1, level);
       return Problem{[=](double x) { return p.f(x) + p.slope * std::abs(x - kink); }, p.x,
                      2 * p.slope};
     }},
    {"jump nearby",
     [](const Problem& p, double level) {
       const double jump = p.x + between(1e-9, 1e-1, level);
       return Problem{[=](double x) { return p.f(x) + (x > jump ? 1 : 0); }, p.x, p.slope};
     }},
    {"edge nearby",
     [](const Problem& p, double level) {
       const double edge = p.x - between(1e-18, 1e-1, level);
       return Problem{[=](double x) { return x < edge ? std::nan("") : p.f(x); }, p.x, p.slope};
     }},
}};

// The factors by which a bug multiplies the slope.
constexpr std::array bugs{-1.0, 2.0, 0.5, 0.0, 1.02, 1000.0};

struct Study {
  Tally right;
  Tally wrong;

  void run(const Problem& p, const std::string& name) {
    const auto result = hand_written::check_slope(p.f, p.x, p.slope, p.dtype);
    BOOST_TEST(result.verdict != sb::Verdict::fail, name << ": " << result);
    right.add(result.verdict);
    for (const double factor : bugs) {
      const auto bugged = hand_written::check_slope(p.f, p.x, factor * p.slope, p.dtype);
      BOOST_TEST(bugged.verdict != sb::Verdict::pass, name << ": a factor of " << factor);
      wrong.add(bugged.verdict);
    }
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(no_right_slope_fails_and_no_wrong_one_passes) {
  constexpr int points = 100;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must be repeatable
  const auto uniform = [&] { return std::ldexp(static_cast<double>(random()), -32); };
  for (const Condition& condition : conditions) {
    Study found;
    for (const Formula& formula : formulas) {
      for (int point = 0; point < points; ++point) {
        const double x = in_float(0.2 + 1.8 * uniform());
        const double level = uniform();
        found.run(condition.apply({formula.value, x, formula.slope(x)}, level),
                  fmt::format("{} at {}, {} at level {}", formula.name, x, condition.name, level));
      }
    }
    const double passed = found.right.percent(found.right.passed);
    const double caught = found.wrong.percent(found.wrong.failed);
    BOOST_TEST_MESSAGE(fmt::format("{:<20} {:5.1f}% of {} right pass, {:5.1f}% of {} bugs fail",
                                   condition.name, passed, found.right.cases, caught,
                                   found.wrong.cases));
    BOOST_TEST(passed >= 80, condition.name << ": " << passed << "% pass");
    BOOST_TEST(caught >= 80, condition.name << ": " << caught << "% of bugs fail");
  }
}
