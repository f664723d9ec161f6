#include "check/slope/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace switchback::check {

namespace {

/// The windows at the foot of the ladder serve only to measure noise.
constexpr std::size_t noise_windows = 4;

/// Noise grows slowly with the step. A residual that leaps by this factor is the shape of f.
constexpr double leap = 4;
/// The noise of a long sum grows faster, as more and more of its roundings change.
constexpr double long_sum_leap = 16;

double rounding(const Ladder& ladder, const Window& window) {
  return ladder.value_epsilon() * window.magnitude;
}

/// The unbroken run of finite windows nearest to the point, from short steps to long.
std::vector<Window> finite_windows(Ladder& ladder, Side side) {
  std::vector<Window> windows;
  for (std::size_t index = ladder.windows(); index-- > 0;) {
    const Window window = ladder.window(index, side);
    if (window.is_finite()) {
      windows.push_back(window);
    } else if (!windows.empty()) {
      break;
    }
  }
  return windows;
}

/// What is left of the way to the limit where slopes creep toward it, as those of x^1.1 do at 0.
double creep(std::span<const Window> windows) {
  constexpr std::size_t span = 5;
  if (windows.size() <= span) {
    return 0;
  }
  const auto move = [&](std::size_t i) { return windows[i + 1].slope - windows[i].slope; };
  for (std::size_t i = 0; i + 1 < span; ++i) {
    const double growth = move(i + 1) / move(i);
    const bool is_steady = growth > 0.9 && growth < 2;
    if (!is_steady) {
      return 0;
    }
  }
  return std::abs(move(0)) / std::max(move(1) / move(0) - 1, 0.01);  // a geometric series
}

/// The height of a discontinuity between t = 0 and t = `end`, or 0. Bisection follows the half in
/// which f strays most from `slope`; only a discontinuity keeps its height to the end.
double find_jump(const Ladder& ladder, double slope, double end) {
  const Line& line = ladder.line();
  double start = 0;
  double start_value = line.value;
  double end_value = line.at(end);
  std::vector<double> heights;
  while (std::abs(end - start) > ladder.shortest_step() && heights.size() < 64) {
    const double middle = (start + end) / 2;
    const double value = line.at(middle);
    const double first = std::abs(value - start_value - slope * (middle - start));
    const double second = std::abs(end_value - value - slope * (end - middle));
    if (second > first) {
      start = middle;
      start_value = value;
    } else {
      end = middle;
      end_value = value;
    }
    heights.push_back(second > first ? second : first);
    if (heights.back() <= ladder.value_epsilon() * std::abs(start_value)) {
      return 0;
    }
  }
  constexpr std::size_t look_back = 4;
  const bool persists =
      heights.size() >= look_back && heights.back() > heights[heights.size() - look_back] / 3;
  // Rounding grows with f, so far up a slope it says nothing of the noise at x.
  const double rounding = ladder.value_epsilon() *
                          (2 * std::abs(start_value) + 100 * std::abs(start_value - line.value));
  return persists && heights.back() > rounding && std::isfinite(heights.back()) ? heights.back()
                                                                                : 0;
}

}  // namespace

Estimate estimate_from(const Ladder& ladder, const Window& window, double noise) {
  const Line& line = ladder.line();
  const double in_values = std::max(window.residual, noise) + rounding(ladder, window);
  // No gradient can be more exact than the rounding of x allows.
  const double sensitivity = line.position / window.step * window.bend;
  return {.slope = window.slope,
          .error = in_values / window.step + epsilon(line.dtype) * sensitivity,
          .step = window.step,
          .change = window.change,
          .sensitivity = sensitivity,
          .fine_noise = 0,
          .break_step = 0};
}

Estimate glance(const Line& line, double step) {
  Ladder ladder(line);
  return estimate_from(ladder, ladder.window(ladder.window_below(step), line.side));
}

std::optional<Estimate> estimate_slope(Ladder& ladder, Side side, double noise) {
  const std::vector<Window> windows = finite_windows(ladder, side);
  if (windows.size() < noise_windows) {
    return std::nullopt;
  }
  double fine_noise = 0;
  for (std::size_t i = 0; i < noise_windows; ++i) {
    fine_noise = std::max(fine_noise, windows[i].residual);
  }
  noise = std::max(noise, fine_noise);

  // Climb while longer steps only shrink the effect of noise. Beyond that they could agree with
  // each other and still miss detail that the short ones saw.
  std::size_t chosen = noise_windows - 1;
  Estimate best = estimate_from(ladder, windows[chosen], noise);
  std::size_t next = noise_windows;
  for (; next < windows.size(); ++next) {
    const Window& window = windows[next];
    const Estimate candidate = estimate_from(ladder, window, noise);
    const bool may_be_long_sum = ladder.line().is_direction || best.error > std::abs(best.slope);
    if (window.residual >
            (may_be_long_sum ? long_sum_leap : leap) * (noise + rounding(ladder, window)) ||
        std::abs(candidate.slope - best.slope) > 2 * (candidate.error + best.error) ||
        candidate.error > leap * leap * best.error) {
      break;
    }
    noise = std::max(noise, window.residual);
    if (candidate.error < best.error) {
      best = candidate;
      chosen = next;
    }
  }
  const auto longer = std::span(windows).subspan(chosen);
  best.error += creep(longer);
  best.break_step = windows[std::min(next, windows.size() - 1)].step;

  double magnitude = windows[chosen].magnitude;
  for (const Window& window : longer) {
    if (window.step <= nearby * ladder.scale()) {
      best.change = std::max(best.change, window.change);
      magnitude = std::max(magnitude, window.magnitude);
    }
  }
  best.fine_noise = fine_noise > 100 * ladder.value_epsilon() * magnitude ? fine_noise : 0;
  return best;
}

double stair_height(const Ladder& ladder, const Estimate& estimate, Side side) {
  const auto jump_within = [&](double breaks) {
    const double reach = std::min(std::abs(breaks) * estimate.break_step, ladder.longest_step());
    return find_jump(ladder, estimate.slope, std::copysign(reach, breaks));
  };
  constexpr double near = 30;
  double left = side == Side::right ? 0 : jump_within(-near);
  double right = side == Side::left ? 0 : jump_within(near);
  if (side != Side::both || left + right == 0) {
    return left + right;
  }
  // One jump is a feature of f. Stairs have another on the far side of the tread.
  for (const double far : {1e3, 1e5, 1e7}) {
    if (left < right / leap) {
      left = std::max(left, jump_within(-far));
    } else if (right < left / leap) {
      right = std::max(right, jump_within(far));
    }
  }
  return std::min(left, right);
}

}  // namespace switchback::check
