#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/random.hpp>
#include <switchback/optim/classify.hpp>

#include "balanced_matrix.hpp"
#include "classify/spectrum.hpp"
#include "objective/hessian.hpp"
#include "require.hpp"

namespace switchback::detail {

namespace {

/// An element near 0 counts as this large.
constexpr double least_size = 1e-3;

struct Finding {
  PointKind kind;
  std::string reason;
};

class Classifier {
 public:
  Classifier(const Problem& problem, const ClassifyOptions& options)
      : problem_(problem),
        objective_(problem, {}, {}, {}),
        walls_(options.bounds, {}, problem.start),
        here_(flatten(problem.start)),
        tolerance_(std::max(options.tolerance, 1e3 * objective_.epsilon())) {
    require_positive("ClassifyOptions: tolerance", options.tolerance);
    require_dense_size("classify_point", size(), "Look along a few directions with hvp.");
    if (allowed(here_.x) != here_.x && walls_.exist()) {
      throw Error("classify_point: the point lies outside its bounds. Give one within them.");
    }
  }

  Classification run() {
    objective_.evaluate(here_);
    if (!here_.finite()) {
      return {.reason = objective_.fault(here_), .gradient_norm = std::nan("")};
    }
    Classification found{.gradient_norm = norm(here_.gradient)};
    hessian_ = hessian_at(here_.x);
    if (size() == 0 || std::isnan(largest(hessian_))) {
      found.reason = size() == 0 ? "there are no parameters" : "the Hessian is not finite";
      return found;
    }
    rounded_hessian_ = hessian_at(moved(random_moves(8 * objective_.epsilon(), 0), 1));
    describe_curvature(found);
    auto [kind, reason] = find_kind();
    found.kind = kind;
    found.reason = std::move(reason);
    return found;
  }

 private:
  [[nodiscard]] std::size_t size() const { return here_.x.size(); }
  [[nodiscard]] View row(std::size_t i) const { return View(hessian_).subspan(i * size(), size()); }

  /// Of a Hessian. Differences of a hand-written gradient keep half of the digits.
  [[nodiscard]] double precision() const {
    const double epsilon = objective_.epsilon();
    return problem_.objective ? 100 * std::sqrt(epsilon)
                              : (16 + static_cast<double>(size())) * epsilon;
  }

  [[nodiscard]] Vector allowed(Vector x) const {
    walls_.shrink(0, x);
    return x;
  }

  [[nodiscard]] Vector moved(View moves, double factor) const {
    Vector x(size());
    add_scaled(here_.x, factor, moves, x);
    return allowed(std::move(x));
  }

  Vector random_moves(double share, double smallest) {
    Vector moves;
    for (const double element : here_.x) {
      const double draw = random_.uniform() - 0.5;
      moves.push_back(share * std::max(std::abs(element), smallest) *
                      (draw + std::copysign(0.5, draw)));
    }
    return moves;
  }

  /// NaN where the objective is not defined.
  Vector hessian_at(Vector x) {
    Sample at(std::move(x));
    objective_.evaluate(at);
    Vector hessian(size() * size(), std::nan(""));
    if (at.finite()) {
      Hessian(problem_, objective_, at).matrix(hessian);
    }
    return hessian;
  }

  void describe_curvature(Classification& found) const {
    Spectrum spectrum(hessian_, size(), precision());
    spectrum.compare_with(rounded_hessian_);
    found.definiteness = spectrum.definiteness();
    const Tensor values = eigvalsh(balanced(hessian_, Vector(size(), 1)));
    found.eigenvalues.assign(values.elements<double>().begin(), values.elements<double>().end());
    const double smallest = std::abs(
        *std::ranges::min_element(found.eigenvalues, {}, [](double v) { return std::abs(v); }));
    found.condition_number = spectrum.zero() > 0 ? HUGE_VAL : largest(found.eigenvalues) / smallest;
  }

  /// 1 if the objective rises as an element leaves its bound, -1 if it falls, and 0 for one that is
  /// not on a bound or has no slope to speak of.
  [[nodiscard]] int lean(std::size_t i) const {
    const double slope = here_.gradient[i];
    if (!is_on_bound(i) || std::abs(slope) <= std::abs(hessian_[i * size() + i]) * reach(i)) {
      return 0;
    }
    return (here_.x[i] == walls_.bounds(i).low) == (slope > 0) ? 1 : -1;
  }

  [[nodiscard]] bool is_on_bound(std::size_t i) const {
    return walls_.exist() &&
           (here_.x[i] == walls_.bounds(i).low || here_.x[i] == walls_.bounds(i).high);
  }

  [[nodiscard]] bool is_fixed(std::size_t i) const {
    return walls_.exist() && walls_.bounds(i).low == walls_.bounds(i).high;
  }

  [[nodiscard]] double reach(std::size_t i) const {
    return tolerance_ * std::max(std::abs(here_.x[i]), least_size);
  }

  /// The rows and columns of the free elements.
  [[nodiscard]] Vector free_part(View matrix) const {
    Vector part;
    for (const std::size_t i : free_) {
      for (const std::size_t j : free_) {
        part.push_back(matrix[i * size() + j]);
      }
    }
    return part;
  }

  Finding find_kind() {
    Vector slopes;
    for (std::size_t i = 0; i < size(); ++i) {
      if (!is_fixed(i) && lean(i) == 0) {
        free_.push_back(i);
        slopes.push_back(here_.gradient[i]);
      } else if (!is_fixed(i)) {
        ++(lean(i) > 0 ? rising_ : falling_);
      }
    }
    if (free_.empty()) {
      return by_signs(0);
    }
    Spectrum spectrum(free_part(hessian_), free_.size(), precision());
    const Vector free_step = spectrum.newton_step(slopes);
    Vector step(size());
    for (std::size_t k = 0; k < free_.size(); ++k) {
      step[free_[k]] = free_step[k];
      const bool is_linear = slopes[k] != 0 && largest(row(free_[k])) == 0;
      if (is_linear || !(std::abs(free_step[k]) <= reach(free_[k]))) {
        return far_from_stationary();
      }
    }
    spectrum.compare_with(free_part(rounded_hessian_));
    if (largest(slopes) < objective_.smallest(free_[0])) {
      spectrum.compare_with(free_part(hessian_at(moved(step_lost_to_underflow(spectrum), 1))));
    }
    spectrum.compare_with(free_part(hessian_at(moved(step, 1))));
    rising_ += spectrum.positive();
    falling_ += spectrum.negative();
    const Finding finding = by_signs(spectrum.zero());
    return finding.kind == PointKind::inconclusive || is_smooth() ? finding : at_kink();
  }

  /// Newton's step for the largest gradient that would pass for 0.
  [[nodiscard]] Vector step_lost_to_underflow(const Spectrum& spectrum) const {
    const Vector free_step =
        spectrum.newton_step(Vector(free_.size(), objective_.smallest(free_[0])));
    Vector step(size());
    for (const auto [i, move] : std::views::zip(free_, free_step)) {
      step[i] = std::clamp(move, -reach(i), reach(i));
    }
    return step;
  }

  [[nodiscard]] Finding by_signs(std::size_t flat) const {
    const std::string_view level =
        free_.size() == size() ? "the gradient vanishes" : "no slope is left within the bounds";
    const bool has_level_bound =
        std::ranges::any_of(free_, [&](std::size_t i) { return is_on_bound(i); });
    if (rising_ > 0 && falling_ > 0 && !has_level_bound) {
      return {PointKind::saddle,
              fmt::format("{}, and the objective rises one way and falls another", level)};
    }
    if (flat > 0 || (rising_ > 0) == (falling_ > 0)) {
      return {PointKind::inconclusive,
              fmt::format("{}, but second derivatives cannot tell what follows", level)};
    }
    return {rising_ > 0 ? PointKind::minimum : PointKind::maximum,
            fmt::format("{}, and the objective {} in every direction", level,
                        rising_ > 0 ? "rises" : "falls")};
  }

  static Finding at_kink() {
    return {PointKind::inconclusive,
            "the gradient jumps here, as at a kink, so derivatives cannot tell"};
  }

  /// Beside a kink the gradient is large, and yet turns around within the tolerance.
  Finding far_from_stationary() {
    Vector downhill(size());
    for (const std::size_t i : free_) {
      downhill[i] = here_.gradient[i] == 0 ? 0 : -std::copysign(reach(i), here_.gradient[i]);
    }
    for (const double side : {1.0, -1.0}) {
      Sample beside(moved(downhill, side));
      objective_.evaluate(beside);
      if (beside.finite() && dot(beside.gradient, downhill) >= 0 && !follows_hessian(beside)) {
        return at_kink();
      }
    }
    return {PointKind::not_stationary, "the gradient does not vanish"};
  }

  /// A small element may be small by chance, or be on its own scale.
  bool is_smooth() {
    const auto holds_on_both_sides = [&](double smallest) {
      const Vector moves = random_moves(std::sqrt(objective_.epsilon()), smallest);
      return std::ranges::all_of(std::array{1.0, -1.0}, [&](double side) {
        Sample beside(moved(moves, side));
        objective_.evaluate(beside);
        return beside.finite() && follows_hessian(beside);
      });
    };
    const bool has_no_zero = std::ranges::count(here_.x, 0.0) == 0;
    return holds_on_both_sides(1) || (has_no_zero && holds_on_both_sides(0));
  }

  /// Whether the gradient changes on the way there as the Hessian says.
  [[nodiscard]] bool follows_hessian(const Sample& beside) const {
    Vector move(size());
    add_scaled(beside.x, -1, here_.x, move);
    double miss = 0;
    double expected = 0;
    for (const std::size_t i : free_) {
      miss += std::abs(move[i] * (beside.gradient[i] - here_.gradient[i] - dot(row(i), move)));
      for (std::size_t j = 0; j < size(); ++j) {
        expected += std::abs(move[i] * row(i)[j] * move[j]);
      }
    }
    return miss <= expected / 4;
  }

  const Problem& problem_;
  Objective objective_;
  Walls walls_;
  Sample here_;
  double tolerance_;
  Random random_{0};
  Vector hessian_;
  Vector rounded_hessian_;  ///< a few roundings of x away
  std::vector<std::size_t> free_;
  std::size_t rising_ = 0;  ///< directions in which the objective does
  std::size_t falling_ = 0;
};

}  // namespace

Classification classify(const Problem& problem, const ClassifyOptions& options) {
  return Classifier(problem, options).run();
}

}  // namespace switchback::detail
