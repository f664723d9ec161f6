// No threshold on |e| can tell x^2 + 1e-12 from x^2 at every scale. But near a root, of any
// multiplicity, Newton's steps keep shrinking until rounding ends them, and near another minimum of
// |e| they stop shrinking or fly off. Each equation is held against its own slopes and noise.
#include "least_squares/root_test.hpp"

#include <algorithm>
#include <switchback/ops/random.hpp>

#include "least_squares/qr.hpp"
#include "objective/objective.hpp"

namespace switchback::detail {

namespace {

/// How many times its rounding an equation may be from 0.
constexpr double leeway = 4;
/// A multiple root at 0 is never reached, so this share of an element's unit counts as 0.
constexpr double negligible = 1e-24;

constexpr int most_steps = 1000;
constexpr int most_idle_steps = 3;

/// The equations at a point. An infinite slope, as on the edge of a domain, counts as none.
struct Equations {
  [[nodiscard]] View row(std::size_t i) const {
    return View(slopes).subspan(i * x.size(), x.size());
  }

  /// How much equation i can change when each element moves by its `reach`.
  [[nodiscard]] double swing(std::size_t i, View reach) const {
    double total = 0;
    for (std::size_t j = 0; j < x.size(); ++j) {
      total += std::abs(row(i)[j] * reach[j]);
    }
    return total;
  }

  Vector x;
  Vector values;
  Vector slopes;
};

class RootTest {
 public:
  RootTest(const ResidualProblem& problem, View minimum, const Options& options,
           const Budget& budget, std::size_t& evaluations)
      : function_(restarted_at(problem, minimum)),
        walls_(options.bounds, {}, function_.start()),
        budget_(budget),
        evaluations_(evaluations),
        centre_(flatten(function_.start())),
        reach_(centre_.size()),
        units_(flatten(ResidualFunction(problem).start())) {
    const BlockLayout layout(function_.start().values());
    for (std::size_t j = 0; j < centre_.size(); ++j) {
      const bool is_float32 = layout.blocks()[layout.block_of(j)].dtype == DType::float32;
      epsilons_.push_back(is_float32 ? std::numeric_limits<float>::epsilon()
                                     : std::numeric_limits<double>::epsilon());
      // As far off as the test of optimality may have left a minimum.
      const double share = std::max(1000 * options.tolerance, std::sqrt(1000 * epsilons_[j]));
      const double unit = units_[j] == 0 ? 1 : std::abs(units_[j]);
      reach_[j] = std::min(share, 0.1) * std::max(std::abs(centre_[j]), unit);
      units_[j] = std::min(unit, 1.0);
    }
  }

  std::optional<Vector> run(Footing footing) {
    std::optional<Equations> best = evaluate(centre_);
    if (!best) {
      return std::nullopt;
    }
    noise_.assign(best->values.size(), 0);
    refine(*best, 1);
    refine(*best, 0.4);  // a whole step overshoots a root like that of cbrt(x)
    if (excess(*best) > 1) {
      measure_noise(*best);
      refine(*best, 1);
    }
    const bool is_root = excess(*best) <= 1 && is_resolved(*best) &&
                         (footing == Footing::minimum || is_crossed(*best));
    return is_root ? std::optional(function_.natural(best->x)) : std::nullopt;
  }

 private:
  std::optional<Equations> evaluate(Vector x) {
    if (std::optional<Stop> stop = budget_.check(evaluations_)) {
      throw BudgetSpent{std::move(*stop)};
    }
    walls_.shrink(0, x);
    for (std::size_t j = 0; j < x.size(); ++j) {
      x[j] =
          epsilons_[j] > std::numeric_limits<double>::epsilon() ? static_cast<float>(x[j]) : x[j];
    }
    ++evaluations_;
    try {
      const Linearization here = function_.linearize(x);
      Vector slopes(here.slopes().begin(), here.slopes().end());
      std::ranges::replace_if(slopes, [](double slope) { return !std::isfinite(slope); }, 0);
      if (!std::isnan(largest(here.residuals()))) {
        return Equations{x, {here.residuals().begin(), here.residuals().end()}, std::move(slopes)};
      }
    } catch (const DomainError&) {
      return std::nullopt;
    }
    return std::nullopt;
  }

  /// The largest ratio of an equation to what rounding allows it.
  [[nodiscard]] double excess(const Equations& at) const {
    Vector rounding(at.x.size());
    for (std::size_t j = 0; j < rounding.size(); ++j) {
      // A slope tells nothing of a distance beyond 0, where that of sqrt(x) has no bound.
      const double size = std::abs(at.x[j]);
      rounding[j] = std::max(epsilons_[j] * size, std::min(negligible * units_[j], size));
    }
    double most = 0;
    for (std::size_t i = 0; i < at.values.size(); ++i) {
      if (at.values[i] != 0) {
        const double allowed = leeway * (at.swing(i, rounding) + noise_[i]);
        most = std::max(most, std::abs(at.values[i]) / allowed);
      }
    }
    return most;
  }

  /// Where the rounding of x spans a whole wave of an equation, its slope excuses any value. At a
  /// root that x resolves, each equation is within its noise, or is far larger or of the other sign
  /// somewhere in reach.
  bool is_resolved(const Equations& at) {
    constexpr int probes = 8;
    constexpr double far_larger = 16;
    std::vector<std::size_t> in_doubt;
    for (std::size_t i = 0; i < at.values.size(); ++i) {
      if (std::abs(at.values[i]) > leeway * noise_[i]) {
        in_doubt.push_back(i);
      }
    }
    Random random(0);
    for (int probe = 0; probe < probes && !in_doubt.empty(); ++probe) {
      if (const std::optional<Equations> near = evaluate_near(at.x, 1, random)) {
        std::erase_if(in_doubt, [&](std::size_t i) {
          const double ratio = near->values[i] / at.values[i];
          return ratio <= 0 || ratio > far_larger;
        });
      }
    }
    return in_doubt.empty();
  }

  /// At a random point within that `share` of the reach.
  std::optional<Equations> evaluate_near(Vector x, double share, Random& random) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      x[j] += share * reach_[j] * (2 * random.uniform() - 1);
    }
    return evaluate(std::move(x));
  }

  /// Whether each equation changes sign, or its domain ends, as some element moves within its
  /// reach. One that has only faded to 0 does neither.
  bool is_crossed(const Equations& at) {
    std::vector<bool> crossed(at.values.size());
    for (std::size_t j = 0; j < at.x.size(); ++j) {
      const std::optional<Equations> below = evaluate_moved(at.x, j, -reach_[j]);
      const std::optional<Equations> above = evaluate_moved(at.x, j, reach_[j]);
      for (std::size_t i = 0; i < crossed.size(); ++i) {
        const double one = below ? below->values[i] : above ? -above->values[i] : 0;
        const double other = above ? above->values[i] : -one;
        crossed[i] = crossed[i] || (std::min(one, other) < 0 && std::max(one, other) > 0);
      }
      if (std::ranges::all_of(crossed, std::identity())) {
        return true;
      }
    }
    return false;
  }

  std::optional<Equations> evaluate_moved(Vector x, std::size_t element, double move) {
    x[element] += move;
    return evaluate(std::move(x));
  }

  /// Takes that `share` of Newton's steps while they help.
  void refine(Equations& best, double share) {
    std::optional<Equations> at = best;
    int idle = 0;
    for (int step = 0; step < most_steps && idle < most_idle_steps && excess(best) > 1; ++step) {
      const Vector next = newton_point(*at, share);
      at = is_in_reach(next) ? evaluate(next) : std::nullopt;
      if (!at) {
        return;
      }
      ++idle;
      if (excess(*at) < 0.99 * excess(best)) {
        best = *at;
        idle = 0;
      }
    }
  }

  /// Each equation is divided by its swing, so that all count alike.
  [[nodiscard]] Vector newton_point(const Equations& at, double share) const {
    const std::size_t size = at.x.size();
    const auto fill = [&](std::size_t first, Matrix& tile) {
      for (std::size_t i = 0; i < tile.rows(); ++i) {
        const double weight = normalizer(at.swing(first + i, reach_));
        for (std::size_t j = 0; j < size; ++j) {
          tile.column(j)[i] = weight * at.row(first + i)[j];
        }
        tile.column(size)[i] = weight * at.values[first + i];
      }
    };
    Vector point = shortest_best_step(triangular_factor(at.values.size(), size + 1, fill));
    add_scaled(at.x, share, point, point);
    return point;
  }

  [[nodiscard]] bool is_in_reach(View x) const {
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (!(std::abs(x[j] - centre_[j]) <= reach_[j])) {
        return false;
      }
    }
    return true;
  }

  /// An equation that is a difference of larger terms has more noise than its slopes tell.
  void measure_noise(const Equations& at) {
    constexpr int probes = 16;
    Random random(0);
    double share = 1;
    for (int probe = 0; probe < probes && excess(at) > 1; ++probe) {
      if (const std::optional<Equations> near = evaluate_near(at.x, share, random)) {
        note_noise(at, *near);
      }
      share /= 4;
    }
  }

  /// Noise is a change that the slopes at both ends, and a bend between them, cannot explain. It
  /// must also be small beside the swing in reach, or it could be a jump.
  void note_noise(const Equations& at, const Equations& near) {
    Vector move(at.x.size());
    add_scaled(near.x, -1, at.x, move);
    for (std::size_t i = 0; i < noise_.size(); ++i) {
      const double surprise = std::abs(near.values[i] - at.values[i] - dot(at.row(i), move));
      double explained = std::numeric_limits<double>::epsilon() * at.swing(i, move);
      for (std::size_t j = 0; j < move.size(); ++j) {
        explained += std::abs((near.row(i)[j] - at.row(i)[j]) * move[j]);
      }
      widest_swing_.resize(noise_.size());
      widest_swing_[i] = std::max(widest_swing_[i], near.swing(i, reach_));
      if (surprise > 16 * explained && surprise < widest_swing_[i]) {
        noise_[i] = std::max(noise_[i], surprise);
      }
    }
  }

  ResidualFunction function_;
  Walls walls_;
  const Budget& budget_;
  std::size_t& evaluations_;
  Vector centre_;
  Vector reach_;  ///< how far from the centre a root may be
  Vector units_;
  Vector epsilons_;
  Vector noise_;
  Vector widest_swing_;
};

}  // namespace

std::optional<Vector> root_near(const ResidualProblem& problem, View minimum, Footing footing,
                                const Options& options, const Budget& budget,
                                std::size_t& evaluations) {
  return RootTest(problem, minimum, options, budget, evaluations).run(footing);
}

/// Rounding can leave x on the edge of a constraint, where no run can start. Every constraint is
/// convex, so a point a little way back is inside.
ResidualProblem restarted_at(ResidualProblem problem, View x) {
  const BlockLayout layout(problem.start.values());
  Vector point(x.begin(), x.end());
  if (problem.start.has_constraints()) {
    const Vector start = flatten(problem.start);
    for (std::size_t j = 0; j < point.size(); ++j) {
      const bool is_float32 = layout.blocks()[layout.block_of(j)].dtype == DType::float32;
      point[j] += (is_float32 ? 1e-5 : 1e-12) * (start[j] - point[j]);
    }
  }
  problem.start = problem.start.with_values(layout.split(point));
  return problem;
}

}  // namespace switchback::detail
