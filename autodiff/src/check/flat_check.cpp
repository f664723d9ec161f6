#include "check/flat_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>
#include <switchback/error.hpp>
#include <utility>

#include "check/directions.hpp"
#include "check/judge.hpp"

namespace switchback::check {

namespace {

/// In a large point, a block of this size costs about as much by components as by directions.
constexpr std::size_t small_block = 12;

using Block = FlatFunction::Block;

double round_to(DType dtype, double value) {
  return dtype == DType::float32 ? static_cast<float>(value) : value;
}

/// The Euclidean norm of the products a[i] b[i], safe from overflow and underflow.
double norm_of_products(std::span<const double> a, std::span<const double> b) {
  double largest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < a.size(); ++i) {
    largest = std::max(largest, std::abs(a[i] * b[i]));
  }
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double ratio = a[i] * b[i] / largest;
    squares += ratio * ratio;
  }
  return largest * std::sqrt(squares);
}

Claim claim_along(std::span<const double> gradient, std::span<const double> direction,
                  bool is_decisive) {
  const double typical = norm_of_products(gradient, direction);
  return {.slope = std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0),
          .typical = std::isfinite(typical) ? typical : 0,
          .is_decisive = is_decisive};
}

/// Failures come first, then doubts; among equals, the larger relative disagreement.
std::pair<int, double> badness(const SlopeCheck& slope) {
  const double gap = std::abs(slope.claimed - slope.measured);
  const double size = std::max(std::abs(slope.claimed), std::abs(slope.measured));
  const double relative = gap == 0 ? 0 : gap / size;
  const int rank =
      slope.verdict == Verdict::fail ? 2 : static_cast<int>(slope.verdict != Verdict::pass);
  return {rank, std::isnan(relative) ? std::numeric_limits<double>::infinity() : relative};
}

std::string describe(const std::vector<SlopeCheck>& slopes) {
  if (slopes.empty()) {
    return "the point has no elements.";
  }
  const SlopeCheck& worst = slopes.front();
  const auto count = std::ranges::count(slopes, worst.verdict, &SlopeCheck::verdict);
  if (worst.verdict == Verdict::pass) {
    return "the gradient agrees with finite differences.";
  }
  if (worst.verdict == Verdict::fail) {
    return fmt::format("the gradient disagrees with finite differences in {} of {} slopes.", count,
                       slopes.size());
  }
  return fmt::format("none of {} slopes is shown wrong, but {} could not be judged. At {}, {}.",
                     slopes.size(), count, worst.name, worst.doubt);
}

/// What a pass is worth, given the largest error that each slope alone could have `unseen`.
std::string describe_coverage(std::string_view block, std::span<const double> gradient,
                              std::span<const double> unseen) {
  std::size_t faint = 0;
  double largest = 0;
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    if (unseen[i] > std::abs(gradient[i]) / 100) {
      ++faint;
      largest = std::max(largest, unseen[i]);
    }
  }
  if (faint == 0) {
    return fmt::format("\n  {}: an error of 1% in any one slope", block);
  }
  return fmt::format("\n  {}: an error of 1% in any one of {} slopes, or of {:.1e} in the other {}",
                     block, gradient.size() - faint, largest, faint);
}

class Checker {
 public:
  Checker(const FlatFunction& function, std::span<const double> x, std::span<const double> gradient)
      : function_(function), x_(x), gradient_(gradient), probe_(x.begin(), x.end()) {}

  GradientCheck run() {
    value_ = evaluate();
    if (!std::isfinite(value_)) {
      return undecided(fmt::format(
          "f is {} here, so the point is outside the domain. Try one where f is finite.", value_));
    }
    if (auto unsteady = check_repeatable()) {
      return *unsteady;
    }
    const std::size_t limit = largest_block_by_components();
    std::size_t offset = 0;
    for (const Block& block : function_.blocks) {
      if (block.size <= limit) {
        check_components(block, offset);
      } else {
        check_directions(block, offset);
      }
      offset += block.size;
    }
    if (auto unsteady = check_repeatable()) {
      return *unsteady;
    }
    return conclude();
  }

 private:
  double evaluate() {
    ++evaluations_;
    try {
      return function_.value(probe_);
    } catch (const DomainError&) {
      return std::numeric_limits<double>::quiet_NaN();
    } catch (const std::domain_error&) {
      return std::numeric_limits<double>::quiet_NaN();
    }
  }

  std::optional<GradientCheck> check_repeatable() {
    const double again = evaluate();
    if (again == value_) {
      return std::nullopt;
    }
    return undecided(fmt::format(
        "f is not deterministic: it gave {} and then {} at the same point. Fix its random numbers "
        "and its mini-batch for the check.",
        value_, again));
  }

  [[nodiscard]] std::size_t largest_block_by_components() const {
    return x_.size() <= most_components ? most_components : small_block;
  }

  void check_components(const Block& block, std::size_t offset) {
    for (std::size_t i = offset; i < offset + block.size; ++i) {
      std::string name = function_.component_name(i);
      if (!std::isfinite(x_[i])) {
        check_infinite_component(i, std::move(name), block.dtype);
        continue;
      }
      const auto at = [&](double t) {
        probe_[i] = round_to(block.dtype, x_[i] + t);
        return evaluate();
      };
      add(judge({at, value_, std::abs(x_[i]), block.dtype}, {gradient_[i]}), std::move(name),
          block.dtype);
      probe_[i] = x_[i];
    }
  }

  /// No step moves an infinite input, such as a masked logit. As f is finite, its slope is zero.
  void check_infinite_component(std::size_t i, std::string name, DType dtype) {
    Finding finding;
    finding.check.claimed = gradient_[i];
    if (gradient_[i] == 0) {
      finding.check.verdict = Verdict::pass;
    } else {
      finding.check.doubt = fmt::format("the input is {}. Try a finite one", x_[i]);
    }
    add(std::move(finding), std::move(name), dtype);
  }

  /// One direction through the whole block decides whether it can pass. One through each band of
  /// slopes then looks for errors that the steeper slopes would drown.
  void check_directions(const Block& block, std::size_t offset) {
    const auto gradient = gradient_.subspan(offset, block.size);
    Directions directions(x_.subspan(offset, block.size), gradient);
    std::vector<double> unseen(block.size, std::numeric_limits<double>::infinity());
    for (std::size_t index = 0; index < directions.size(); ++index) {
      const std::vector<double> direction = directions.draw(index, random_);
      const Claim claim = claim_along(gradient, direction, index == 0);
      Finding finding = judge_direction(block, offset, direction, directions.position(), claim);
      for (std::size_t i = 0; i < block.size; ++i) {
        unseen[i] = std::min(unseen[i], finding.unseen / std::abs(direction[i]));
      }
      if (claim.is_decisive || finding.check.verdict != Verdict::undecided) {
        add(std::move(finding), fmt::format("{}, direction {}", block.name, index + 1),
            block.dtype);
      }
    }
    coverage_ += describe_coverage(block.name, gradient, unseen);
  }

  Finding judge_direction(const Block& block, std::size_t offset, std::span<const double> direction,
                          double position, const Claim& claim) {
    const auto x = x_.subspan(offset, block.size);
    const auto at = [&](double t) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        probe_[offset + i] = round_to(block.dtype, x[i] + t * direction[i]);
      }
      return evaluate();
    };
    Finding finding = judge({at, value_, position, block.dtype, true}, claim);
    std::ranges::copy(x, probe_.begin() + static_cast<std::ptrdiff_t>(offset));
    return finding;
  }

  void add(Finding finding, std::string name, DType dtype) {
    finding.check.name = std::move(name);
    variation_ = std::max(variation_, finding.variation);
    findings_.emplace_back(std::move(finding), dtype);
  }

  GradientCheck conclude() {
    GradientCheck result;
    for (auto& [finding, dtype] : findings_) {
      judge_against_others(finding, variation_, dtype);
      result.slopes.push_back(std::move(finding.check));
    }
    std::ranges::stable_sort(result.slopes, std::greater{}, badness);
    result.verdict = result.slopes.empty() ? Verdict::pass : result.slopes.front().verdict;
    result.reason = describe(result.slopes);
    if (result.verdict == Verdict::pass && !coverage_.empty()) {
      result.reason +=
          "\nLarge blocks were checked along random directions. These would have shown:";
      result.reason += coverage_;
    }
    result.evaluations = evaluations_;
    return result;
  }

  [[nodiscard]] GradientCheck undecided(std::string reason) const {
    return {Verdict::undecided, std::move(reason), {}, evaluations_};
  }

  const FlatFunction& function_;
  std::span<const double> x_;
  std::span<const double> gradient_;
  std::vector<double> probe_;
  std::mt19937 random_;  // with its default seed, so that a check can be repeated
  double value_ = 0;
  std::size_t evaluations_ = 0;
  std::vector<std::pair<Finding, DType>> findings_;
  double variation_ = 0;
  std::string coverage_;
};

}  // namespace

GradientCheck check_flat(const FlatFunction& function, std::span<const double> x,
                         std::span<const double> gradient) {
  return Checker(function, x, gradient).run();
}

}  // namespace switchback::check
