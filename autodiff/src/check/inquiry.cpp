#include "check/inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <switchback/check/subject.hpp>
#include <switchback/ops/random.hpp>

#include "check/diagnosis/diagnosis.hpp"
#include "check/summary.hpp"
#include "check/witness/saturation.hpp"

namespace switchback::check {

namespace {

/// Each try for a point inside the domain moves a quarter as far as the last.
constexpr int most_tries = 8;

void validate(const CheckOptions& options) {
  if (!std::isfinite(options.spread) || options.spread <= 0) {
    throw Error(fmt::format("CheckOptions: spread is {}, but must be positive and finite.",
                            options.spread));
  }
}

/// Many wrong formulas are right at 0 and 1, or where two elements are equal.
bool has_special_values(Vector x) {
  const auto is_special = [](double element) { return element == 0 || std::abs(element) == 1; };
  if (x.size() > most_components) {
    return std::ranges::all_of(x, is_special);
  }
  std::erase_if(x, [](double element) { return std::isnan(element); });
  std::ranges::sort(x);
  return std::ranges::any_of(x, is_special) || std::ranges::adjacent_find(x) != x.end();
}

class Inquiry {
 public:
  Inquiry(Witness& witness, std::string_view noun, const Params& point, const CheckOptions& options)
      : witness_(witness),
        noun_(noun),
        point_(point),
        x_(witness.inputs().flat(point)),
        options_(options),
        random_(options.seed) {}

  GradientCheck run() {
    Examination examination = witness_.examine(x_);
    const bool is_blocked = !examination.obstacle.empty();
    GradientCheck at_x = conclude(std::move(examination));
    if (at_x.verdict == Verdict::fail || is_blocked) {
      return at_x;
    }
    if (options_.random_points > 0) {
      return widen(std::move(at_x));
    }
    if (at_x && has_special_values(x_)) {
      at_x.reason +=
          "\nBugs can hide at 0, at 1 and at equal elements, which this point has. Try random "
          "points too.";
    }
    return at_x;
  }

 private:
  /// A random point can fail the check. One that cannot be judged only does not count.
  GradientCheck widen(GradientCheck at_x) {
    const std::size_t count = options_.random_points;
    std::size_t passed = 0;
    for (std::size_t number = 1; number <= count; ++number) {
      GradientCheck found = conclude(examine_random_point());
      passed += static_cast<std::size_t>(found.verdict == Verdict::pass);
      const bool none_was_judged = at_x && number == count && passed == 0;
      if (found.verdict == Verdict::fail || none_was_judged) {
        found.reason += fmt::format("\nThat is not at x, but at random point {} of {}:{}", number,
                                    count, text_of(found.point));
        return found;
      }
    }
    at_x.reason += fmt::format("\nOf {} random point{} around x, {} passed and none failed.", count,
                               count == 1 ? "" : "s", passed);
    return at_x;
  }

  GradientCheck conclude(Examination examination) {
    doubt_saturated_slopes(witness_, examination);
    GradientCheck check = summarize(examination, witness_, noun_);
    if (check.verdict == Verdict::fail) {
      auto [mistake, text, says_where] = diagnose(witness_, examination);
      check.mistake = mistake;
      check.diagnosis = std::move(text);
    }
    return check;
  }

  Examination examine_random_point() {
    Examination examination;
    for (int tries = 0; tries < most_tries; ++tries) {
      examination = witness_.examine(draw_point(tries));
      if (!examination.is_outside_domain) {
        break;
      }
    }
    return examination;
  }

  /// A zero may be the edge of the domain, so after the first try it moves to one side only.
  Vector draw_point(int tries) {
    const double spread = std::ldexp(options_.spread, -2 * tries);
    Vector y = x_;
    for (std::size_t i = 0; i < y.size(); ++i) {
      const double uniform = 2 * random_.uniform() - 1;
      double share = (uniform + std::copysign(0.25, uniform)) / 1.25;
      if (y[i] == 0 && tries > 0) {
        share = std::copysign(share, tries % 2 == 1 ? 1 : -1);
      }
      if (std::isfinite(y[i])) {
        y[i] += spread * share * (y[i] == 0 ? 1 : y[i]);
      }
      y[i] = round_to(witness_.inputs().block_at(i).dtype, y[i]);
    }
    return y;
  }

  [[nodiscard]] std::string text_of(View x) const {
    std::string text;
    for (const auto& [name, value] : point_.with_values(witness_.inputs().split(x))) {
      text += fmt::format("\n  {} = {}", name, value);
    }
    return text;
  }

  Witness& witness_;
  std::string_view noun_;
  const Params& point_;
  Vector x_;
  CheckOptions options_;
  Random random_;
};

}  // namespace

GradientCheck hold_inquiry(Witness& witness, std::string_view noun, const Params& point,
                           const CheckOptions& options) {
  validate(options);
  GradientCheck check;
  try {
    check = Inquiry(witness, noun, point, options).run();
  } catch (const detail::ShapeError& error) {
    check = {.verdict = Verdict::fail,
             .reason = fmt::format("the {} has the wrong shape.", noun),
             .mistake = Mistake::shape,
             .diagnosis = error.what(),
             .point = witness.inputs().flat(point)};
  }
  check.evaluations = witness.evaluations();
  check.reference = witness.reference();
  return check;
}

}  // namespace switchback::check
