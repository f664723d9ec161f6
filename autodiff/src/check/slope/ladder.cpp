#include "check/slope/ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace switchback::check {

namespace {

// Far from any simple fraction, so that rounding errors do not repeat from step to step.
constexpr double longest_relative_step = 0.7071067811865476;
constexpr double step_ratio = 2.618033988749895;
constexpr double shortest_step_in_ulps = 8;

using Triple = std::array<double, 3>;

bool fits_float(double value) {
  return !std::isfinite(value) || (std::abs(value) <= std::numeric_limits<float>::max() &&
                                   static_cast<float>(value) == value);
}

/// The step nearest to `step` that the type can really take from `position`.
double exact_step(double step, double position, DType dtype) {
  if (dtype == DType::float32) {
    const double start = static_cast<float>(position);
    return static_cast<float>(start + step) - start;
  }
  return (position + step) - position;
}

/// The value at 0 of the straight line through (u0, y0) and (u1, y1).
double at_zero(double u0, double y0, double u1, double y1) {
  return y1 + (y1 - y0) * (u1 / (u0 - u1));
}

struct Limit {
  double value;
  double disagreement;
};

/// Neville's extrapolation of y(u) to u = 0.
Limit extrapolate(const Triple& u, const Triple& y) {
  const double coarse = at_zero(u[0], y[0], u[1], y[1]);
  const double fine = at_zero(u[1], y[1], u[2], y[2]);
  return {at_zero(u[0], coarse, u[2], fine), std::abs(fine - coarse)};
}

/// The right slope minus the left: the constant a in bend(h) = a + b h + c h^3.
double slope_jump(const Triple& h, const Triple& bend) {
  const auto constant_part = [&](const Triple& y) {
    const Triple squares{h[0] * h[0], h[1] * h[1], h[2] * h[2]};
    // The second divided difference in h^2 removes b + c h^2 from y / h.
    const double coarse = (y[0] / h[0] - y[1] / h[1]) / (squares[0] - squares[1]);
    const double fine = (y[1] / h[1] - y[2] / h[2]) / (squares[1] - squares[2]);
    return coarse - fine;
  };
  return constant_part(bend) / constant_part({1, 1, 1});
}

}  // namespace

double epsilon(DType dtype) {
  return dtype == DType::float32 ? std::numeric_limits<float>::epsilon()
                                 : std::numeric_limits<double>::epsilon();
}

double usual_step(DType dtype) {
  return dtype == DType::float32 ? 0.15 : 3e-3;
}

bool Window::is_finite() const {
  return std::isfinite(slope) && std::isfinite(residual);
}

Ladder::Ladder(const Line& line) : line_(line), only_floats_(fits_float(line.value)) {
  const double smallest = line.dtype == DType::float32 ? std::numeric_limits<float>::min()
                                                       : std::numeric_limits<double>::min();
  const double ulp = epsilon(line.dtype);
  scale_ = line.position > 0 ? std::max(line.position, smallest / ulp) : 1;
  // A small x may be small by chance, so the ladder reaches up to 1 as well as down below x.
  double step = longest_relative_step * std::max(scale_, 1.0);
  while (step >= shortest_step_in_ulps * ulp * scale_) {
    rungs_.push_back({exact_step(step, line.position, line.dtype), std::nullopt});
    step /= step_ratio;
  }
}

std::size_t Ladder::window_below(double step) const {
  std::size_t index = 0;
  while (index + 1 < windows() && rungs_[index].step > step) {
    ++index;
  }
  return index;
}

const Ladder::Values& Ladder::values(std::size_t rung) {
  auto& [step, values] = rungs_[rung];
  if (!values) {
    values = {line_.at(-step), line_.at(step)};
    only_floats_ = only_floats_ && fits_float(values->left) && fits_float(values->right);
  }
  return *values;
}

double Ladder::value_epsilon() const {
  return epsilon(only_floats_ ? DType::float32 : DType::float64);
}

Window Ladder::window(std::size_t index, Side side) {
  Window window{};
  window.step = rungs_[index + 2].step;
  window.magnitude = std::abs(line_.value);
  Triple h{};  // in units of the shortest, so that powers cannot overflow
  Triple slopes{};
  Triple bends{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double step = rungs_[index + i].step;
    const auto [left, right] = values(index + i);
    const double before = side == Side::right ? line_.value : left;
    const double after = side == Side::left ? line_.value : right;
    const double backward = (line_.value - before) / step;
    const double forward = (after - line_.value) / step;
    h[i] = step / window.step;
    slopes[i] = side == Side::both ? (forward + backward) / 2 : forward + backward;
    bends[i] = side == Side::both ? forward - backward : 0;
    window.magnitude = std::max({window.magnitude, std::abs(before), std::abs(after)});
    window.change = std::max({window.change, std::abs(backward), std::abs(forward)});
  }
  // A central difference errs by even powers of the step, a one-sided one by all powers.
  const Limit limit =
      extrapolate(side == Side::both ? Triple{h[0] * h[0], h[1] * h[1], 1} : h, slopes);
  window.slope = limit.value;
  // A kink within the steps hardly shows in central differences: it parts the two sides.
  window.residual = (limit.disagreement + std::abs(slope_jump(h, bends)) / 2) * window.step;
  window.bend = std::abs(bends[2]);
  return window;
}

}  // namespace switchback::check
