#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <switchback/optim/step_rules.hpp>

#include "require.hpp"

namespace switchback {

namespace {

constexpr double longest_step = std::numeric_limits<double>::max();

/// Factors that grow with each use, so that a step of any size is reached in some 50 trials.
class Stride {
 public:
  double next() { return factor_ *= 2; }

 private:
  double factor_ = 1;
};

/// The minimizer of the cubic with both trials' values and slopes; NaN if it has none.
double cubic_minimizer(const Trial& a, const Trial& b) {
  const double width = b.step - a.step;
  const double theta = a.slope + b.slope - 3 * (b.change - a.change) / width;
  const double size = std::max({std::abs(theta), std::abs(a.slope), std::abs(b.slope)});
  const double root =
      size * std::sqrt((theta / size) * (theta / size) - (a.slope / size) * (b.slope / size));
  return a.step + width * ((root - a.slope + theta) / (b.slope - a.slope + 2 * root));
}

/// The minimizer of the parabola with both trials' values and the first one's slope.
double parabola_minimizer(const Trial& a, const Trial& b) {
  const double width = b.step - a.step;
  return a.step + width * (a.slope / (2 * (a.slope - (b.change - a.change) / width)));
}

/// Where the minimum between two trials seems to be. A cubic is too hopeful before a steep wall,
/// so there it is averaged with the parabola, as by Moré and Thuente.
double interpolate(const Trial& low, const Trial& high) {
  const double cubic = cubic_minimizer(low, high);
  const double parabola = parabola_minimizer(low, high);
  return high.change > low.change && parabola < cubic ? (cubic + parabola) / 2 : cubic;
}

enum class Length : std::uint8_t { too_short, right, too_long };

/// The steps between the longest that was too short and the shortest that was too long.
class Interval {
 public:
  explicit Interval(double slope) : low_{.slope = slope} {}

  void exclude(const Trial& trial, Length length) {
    if (length == Length::too_short) {
      beyond_ = cubic_minimizer(low_, trial);
      low_ = trial;
    } else {
      high_ = trial;
    }
  }

  [[nodiscard]] bool exhausted(const Line& line) const {
    return high_ ? !line.distinct(low_.step, high_->step) : low_.step == longest_step;
  }

  double next_step() {
    if (!high_) {
      const double stride = stride_.next();
      const double wanted = beyond_ > low_.step ? beyond_ / low_.step : 2 * stride;
      return std::min(low_.step * std::clamp(wanted, stride, 50 * stride), longest_step);
    }
    const double wanted = interpolate(low_, *high_);
    if (low_.step == 0) {
      const double most = high_->step * std::min(0.9, 2 / stride_.next());
      return wanted > 0 ? std::clamp(wanted, most / 100, most) : most / 4;
    }
    return between(wanted, low_.step, high_->step);
  }

 private:
  /// `wanted`, as long as that has been narrowing the interval quickly, and otherwise its middle.
  double between(double wanted, double low, double high) {
    const double width = high - low;
    const bool trusted = width < 0.66 * width_ && wanted > low && wanted < high;
    width_ = width;
    if (trusted && high < 1000 * low) {
      return std::clamp(wanted, low + width / 20, high - width / 20);
    }
    return std::sqrt(low) * std::sqrt(high);
  }

  Trial low_;
  std::optional<Trial> high_;
  double beyond_ = 0;  ///< where the minimum seemed to be, seen from the last two short steps
  double width_ = std::numeric_limits<double>::infinity();
  Stride stride_;
};

bool decreases_enough(const Trial& trial, const Line& line, double c1) {
  return trial.change <= c1 * (trial.step * line.slope());
}

/// Looks for a step that `judge` finds right. If there is none, as before a cliff, it settles for
/// the lowest trial with a decrease of at least c1 times -step (g.p).
template <class Judge>
std::optional<double> find_step(Line& line, double c1, const Judge& judge) {
  constexpr int most_trials = 100;
  Interval interval(line.slope());
  Trial lowest;
  double step = line.guess();
  for (int count = 0; count < most_trials && step > 0; ++count) {
    const Trial trial = line.at(step);
    const bool decreases = decreases_enough(trial, line, c1);
    const Length length = judge(trial, decreases);
    if (length == Length::right) {
      return step;
    }
    if (decreases && trial.change < lowest.change) {
      lowest = trial;
    }
    interval.exclude(trial, length);
    if (interval.exhausted(line)) {
      break;
    }
    step = interval.next_step();
  }
  return lowest.step > 0 ? std::optional(lowest.step) : std::nullopt;
}

void require_ordered(std::string_view rule, double c1, double c2) {
  detail::require(c2 > 0 && c2 < 1, fmt::format("{}: c2", rule), c2, "between 0 and 1");
  detail::require(c1 > 0 && c1 < c2, fmt::format("{}: c1", rule), c1,
                  fmt::format("between 0 and c2, which is {}", c2));
}

/// Steps a < b < c with h(b) no higher than h(a) and h(c).
struct Triple {
  Trial a;
  Trial b;
  Trial c;
};

std::optional<Triple> find_triple(Line& line) {
  Stride stride;
  Triple triple{.a = {}, .b = line.at(line.guess()), .c = {}};
  auto& [a, b, c] = triple;
  if (b.change < 0) {
    while (true) {
      c = line.at(std::min(b.step * stride.next(), longest_step));
      if (c.change >= b.change) {
        return triple;
      }
      a = b;
      b = c;
    }
  }
  while (b.change >= 0) {
    if (!line.distinct(0, b.step)) {
      return std::nullopt;
    }
    c = b;
    b = line.at(c.step / stride.next());
  }
  return triple;
}

}  // namespace

std::optional<double> GoldsteinArmijo::search(Line& line) const {
  return find_step(line, c1, [&](const Trial& trial, bool decreases) {
    if (!decreases) {
      return Length::too_long;
    }
    return trial.change < c2 * (trial.step * line.slope()) ? Length::too_short : Length::right;
  });
}

void GoldsteinArmijo::validate() const {
  require_ordered("GoldsteinArmijo", c1, c2);
}

std::optional<double> Wolfe::search(Line& line) const {
  return find_step(line, c1, [&](const Trial& trial, bool decreases) {
    if (!decreases) {
      return Length::too_long;
    }
    if (std::abs(trial.slope) <= -c2 * line.slope()) {
      return Length::right;
    }
    return trial.slope < 0 ? Length::too_short : Length::too_long;
  });
}

void Wolfe::validate() const {
  require_ordered("Wolfe", c1, c2);
}

std::optional<double> ApproximateWolfe::search(Line& line) const {
  return find_step(line, c1, [&](const Trial& trial, bool decreases) {
    const bool seems_to_decrease = trial.change <= noise * std::abs(line.value()) &&
                                   trial.slope <= (2 * c1 - 1) * line.slope();
    if (!decreases && !seems_to_decrease) {
      return Length::too_long;
    }
    return trial.slope < c2 * line.slope() ? Length::too_short : Length::right;
  });
}

void ApproximateWolfe::validate() const {
  require_ordered("ApproximateWolfe", c1, c2);
  detail::require(c1 < 0.5, "ApproximateWolfe: c1", c1, "below 0.5");
  detail::require_not_negative("ApproximateWolfe: noise", noise);
}

std::optional<double> Bracketing::search(Line& line) const {
  std::optional<Triple> triple = find_triple(line);
  if (!triple) {
    return std::nullopt;
  }
  auto& [a, b, c] = *triple;
  while (c.step - a.step > tolerance * b.step) {
    const bool right_is_longer = c.step - b.step > b.step - a.step;
    Trial& longer_end = right_is_longer ? c : a;
    Trial& other_end = right_is_longer ? a : c;
    const double step = std::midpoint(b.step, longer_end.step);
    if (step == longer_end.step || !line.distinct(step, b.step)) {
      break;
    }
    const Trial middle = line.at(step);
    if (middle.change < b.change) {
      other_end = b;
      b = middle;
    } else {
      longer_end = middle;
    }
  }
  return b.step;
}

void Bracketing::validate() const {
  detail::require(tolerance > 0 && tolerance < 1, "Bracketing: tolerance", tolerance,
                  "between 0 and 1");
}

}  // namespace switchback
