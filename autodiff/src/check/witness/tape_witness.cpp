#include "check/witness/tape_witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <switchback/ops/random.hpp>

#include "check/slope/ladder.hpp"
#include "check/witness/term_sizes.hpp"

namespace switchback::check {

namespace {

/// The roundings that any two right computations of a slope may differ by.
constexpr double roundings = 16;

/// A walk's strides, relative to x, as powers of the type's epsilon. Each changes how the gradients
/// round, and is too short to change a mistake.
constexpr std::array strides{0.8, 0.63, 0.45};
constexpr std::size_t walk_length = 10;
/// Noise that is more than this power of epsilon, relative to a slope's terms, hides too much.
constexpr double most_noise = 0.4;

using Walk = std::array<double, walk_length>;

/// The typical size of the differences of some `order` along a walk. It passes over the largest
/// two, which one kink could cause.
double typical_difference(Walk walk, std::size_t order) {
  for (std::size_t round = 0; round < order; ++round) {
    std::adjacent_difference(walk.begin(), walk.end(), walk.begin());
  }
  const std::span differences = std::span(walk).subspan(order);
  for (double& difference : differences) {
    difference = std::isfinite(difference) ? std::abs(difference) : 0;
  }
  std::ranges::sort(differences, std::greater{});
  return differences[2];
}

/// Whether all the numbers are floats, and not just because they are round.
bool computed_in_float32(View numbers) {
  const auto is_float = [](double x) { return round_to(DType::float32, x) == x; };
  const auto is_long = [](double x) {
    int exponent = 0;
    return std::fmod(std::ldexp(std::frexp(x, &exponent), 18), 1) != 0;
  };
  return std::ranges::all_of(numbers, is_float) && std::ranges::any_of(numbers, is_long);
}

}  // namespace

/// The tolerance of each slope grows in stages, for as long as some slope is outside it.
class TapeWitness::Comparison {
 public:
  Comparison(TapeWitness& witness, View x, View claimed)
      : witness_(witness), x_(x), claimed_(claimed), tape_(witness.tape_gradient(x)) {
    const bool is_narrow = std::ranges::any_of(
        witness.inputs().blocks(), [](const auto& block) { return block.dtype == DType::float32; });
    epsilon_ = epsilon(is_narrow || computed_in_float32(claimed) ? DType::float32 : DType::float64);
    for (const double slope : tape_) {
      slopes_.push_back({.size = std::abs(slope)});
    }
  }

  void allow_for_rounding() {
    if (suspects().empty()) {
      return;
    }
    const TermSizes terms = measure_terms([&] { return witness_.tape_gradient(x_); }, tape_);
    terms_ = terms.count;
    for (std::size_t i = 0; i < slopes_.size(); ++i) {
      slopes_[i].size += terms.sizes[i];
    }
    for (const double power : strides) {
      walk(std::pow(epsilon_, power), power == strides.front());
    }
  }

  [[nodiscard]] Observation observe(std::size_t i) const {
    SlopeCheck check{.name = {},
                     .claimed = claimed_[i],
                     .measured = tape_[i],
                     .error = tolerance(i),
                     .doubt = doubt(i)};
    if (agrees(i)) {
      check.verdict = Verdict::pass;
      check.doubt.clear();
    } else if (check.doubt.empty()) {
      check.verdict = Verdict::fail;
    }
    return {i, std::move(check), tolerance(i)};
  }

 private:
  struct Slope {
    double size = 0;         ///< of the slope and its terms
    double sensitivity = 0;  ///< how much it changes with x, relatively
    double noise = 0;        ///< in the gap between the two gradients
    bool agrees_beside = false;
  };

  [[nodiscard]] double gap(std::size_t i) const { return std::abs(claimed_[i] - tape_[i]); }

  [[nodiscard]] double tolerance(std::size_t i) const {
    const Slope& slope = slopes_[i];
    const double largest_noise = std::pow(epsilon_, most_noise) * (slope.size + slope.sensitivity);
    const double summing = std::min(
        epsilon_ * (terms_ * slope.size + std::sqrt(terms_) * slope.sensitivity), largest_noise);
    return epsilon_ * roundings * (slope.size + slope.sensitivity) + summing +
           std::min(roundings * slope.noise, largest_noise);
  }

  [[nodiscard]] bool agrees(std::size_t i) const {
    return claimed_[i] == tape_[i] || (std::isfinite(tape_[i]) && gap(i) <= tolerance(i));
  }

  [[nodiscard]] std::string doubt(std::size_t i) const {
    if (!std::isfinite(tape_[i])) {
      return fmt::format("the tape's slope is {}. Try another point", tape_[i]);
    }
    if (!std::isfinite(claimed_[i])) {
      return {};
    }
    if (slopes_[i].agrees_beside) {
      return "the two agree just beside x, but not at x, as at a kink. Try another point";
    }
    // A long sum of data alone is rounded alike at each point, so a walk sees only its last step.
    if (gap(i) <= (roundings + std::sqrt(terms_)) * slopes_[i].noise) {
      return "one of the two loses so many digits to rounding that it could hide a mistake. Look "
             "for large terms that cancel";
    }
    return {};
  }

  [[nodiscard]] std::vector<std::size_t> suspects() const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < slopes_.size(); ++i) {
      if (!agrees(i)) {
        indices.push_back(i);
      }
    }
    return indices;
  }

  /// The tape cannot see the terms of a hand-written gradient. But their rounding changes at random
  /// with the last digits of x, whereas a mistake changes smoothly.
  void walk(double stride, bool is_first) {
    const std::vector<std::size_t> indices = suspects();
    if (indices.empty()) {
      return;
    }
    std::vector<Walk> tapes(indices.size());
    std::vector<Walk> gaps(indices.size());
    const Vector moves = draw_moves(stride);
    Vector y(x_.begin(), x_.end());
    for (std::size_t k = 0; k < walk_length; ++k) {
      std::ranges::transform(y, moves, y.begin(), std::plus{});
      const Vector tape = witness_.tape_gradient(y);
      const Vector claimed = witness_.claims_at(y);
      for (std::size_t s = 0; s < indices.size(); ++s) {
        tapes[s][k] = tape[indices[s]];
        gaps[s][k] = claimed[indices[s]] - tape[indices[s]];
      }
    }
    for (std::size_t s = 0; s < indices.size(); ++s) {
      Slope& slope = slopes_[indices[s]];
      slope.sensitivity = std::max(slope.sensitivity, typical_difference(tapes[s], 1) / stride);
      slope.noise = std::max(slope.noise, typical_difference(gaps[s], 2));
      if (is_first) {
        slope.agrees_beside = std::ranges::all_of(
            gaps[s], [&](double beside) { return std::abs(beside) < gap(indices[s]) / 1000; });
      }
    }
  }

  Vector draw_moves(double stride) {
    Vector moves;
    for (const double element : x_) {
      const double size = element == 0 || !std::isfinite(element) ? 1 : element;
      moves.push_back(stride * size * (0.1 + random_.uniform()));
    }
    return moves;
  }

  TapeWitness& witness_;
  View x_;
  View claimed_;
  Vector tape_;
  double epsilon_ = 0;
  double terms_ = 0;
  std::vector<Slope> slopes_;
  Random random_{0};
};

TapeWitness::TapeWitness(const detail::TapeObjective& objective, const Params& point, Claims claims)
    : Witness(Layout(point), Layout(point), std::move(claims)),
      objective_(objective),
      flat_(point) {}

void TapeWitness::compute(View x, std::span<double> outputs) {
  outputs[0] = flat_.value(objective_, x);
}

void TapeWitness::judge_slopes(Examination& examination, View /*values*/, Indices only) {
  Comparison comparison(*this, examination.x, examination.claimed);
  comparison.allow_for_rounding();
  const std::size_t count = only.empty() ? slopes().size() : only.size();
  examination.components.reserve(count);
  for (std::size_t k = 0; k < count; ++k) {
    examination.components.push_back(comparison.observe(only.empty() ? k : only[k]));
  }
}

Vector TapeWitness::tape_gradient(View x) {
  count_evaluation();
  Vector gradient(x.size());
  if (!stays_in_domain([&] { static_cast<void>(flat_.value_and_grad(objective_, x, gradient)); })) {
    std::ranges::fill(gradient, std::numeric_limits<double>::quiet_NaN());
  }
  return gradient;
}

}  // namespace switchback::check
