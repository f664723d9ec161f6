#include "check/witness/large_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <ranges>

#include "check/witness/directions.hpp"

namespace switchback::check {

namespace {

/// Components that are measured besides a culprit and its neighbours, for the diagnosis.
constexpr int random_samples = 4;

/// The Euclidean norm of the products a[i] b[i], safe from overflow and underflow.
double norm_of_products(View a, View b) {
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

double dot(View a, View b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// What a pass is worth, given the largest error that each slope alone could have `unseen`.
std::string describe_coverage(std::string_view block, View gradient, View unseen) {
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
  if (faint == gradient.size()) {
    return fmt::format("\n  {}: an error of {:.1e} in any one slope", block, largest);
  }
  return fmt::format("\n  {}: an error of 1% in any one of {} slopes, or of {:.1e} in the other {}",
                     block, gradient.size() - faint, largest, faint);
}

/// Indices count from the start of the block.
class LargeBlock {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a check must be repeatable
  LargeBlock(Probe& probe, const BlockLayout::Block& block, View gradient, Findings& findings)
      : probe_(probe),
        offset_(block.offset),
        gradient_(gradient.subspan(block.offset, block.size)),
        directions_(probe.x().subspan(block.offset, block.size), gradient_),
        findings_(findings) {}

  /// One direction through the whole block decides whether it can pass. One through each band of
  /// slopes then looks for errors that the steeper slopes would drown.
  std::string run(const std::string& name) {
    Vector unseen(gradient_.size(), std::numeric_limits<double>::infinity());
    for (std::size_t index = 0; index < directions_.size(); ++index) {
      Vector moves = directions_.draw(index, random_);
      Finding finding = judge_direction(moves, index == 0);
      if (index == 0 && finding.check.verdict == Verdict::undecided && is_hemmed_in(moves)) {
        directions_ = {probe_.x().subspan(offset_, moves.size()), gradient_, Course::inward};
        moves = directions_.draw(0, random_);
        finding = judge_direction(moves, true);
      }
      for (std::size_t i = 0; i < moves.size(); ++i) {
        unseen[i] = std::min(unseen[i], finding.unseen / std::abs(moves[i]));
      }
      if (index == 0 || finding.check.verdict != Verdict::undecided) {
        findings_.add_direction(fmt::format("{}, direction {}", name, index + 1), finding);
      }
      if (finding.check.verdict == Verdict::fail) {
        look_for_culprits(moves, finding);
        if (count(Verdict::fail) == 0) {
          findings_.add_direction(name + ", uphill", judge_uphill(std::move(moves)));
        }
        return {};
      }
    }
    return describe_coverage(name, gradient_, unseen);
  }

 private:
  using Observed = std::map<std::size_t, Verdict>;

  Line along(std::size_t first, View moves) {
    Line line = probe_.along({offset_ + first, moves, directions_.position()});
    line.side = directions_.course() == Course::inward ? Side::right : Side::both;
    return line;
  }

  /// Whether the domain ends so close by, on both sides, that steps along `moves` are of no use.
  bool is_hemmed_in(View moves) {
    const Line line = along(0, moves);
    const double step = usual_step(line.dtype) * (line.position > 0 ? line.position : 1);
    return !std::isfinite(line.at(step)) && !std::isfinite(line.at(-step));
  }

  Finding judge_direction(View moves, bool is_decisive) {
    const double typical = norm_of_products(gradient_, moves);
    return judge(along(0, moves), {.slope = dot(gradient_, moves),
                                   .typical = std::isfinite(typical) ? typical : 0,
                                   .is_decisive = is_decisive,
                                   .known_noise = findings_.known_noise(0)});
  }

  /// The claimed slopes all add up this way, so a factor that they share shows through much noise.
  Finding judge_uphill(Vector moves) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      moves[i] = std::copysign(moves[i], gradient_[i]);
    }
    return judge_direction(moves, true);
  }

  void look_for_culprits(Vector moves, const Finding& failure) {
    const double step = failure.check.step;
    const std::size_t culprit = bisect(moves, step);
    observe(culprit);
    observe(culprit == 0 ? 2 : culprit - 1);
    observe(culprit + 1 == moves.size() ? culprit - 2 : culprit + 1);
    for (int sample = 0; sample < random_samples; ++sample) {
      observe(random_() % moves.size());
    }
    // A lone culprit may have swapped places with another.
    moves[culprit] = 0;
    if (count(Verdict::fail) == 1 && std::abs(gap(0, moves, step)) > 2 * failure.tolerance) {
      observe(bisect(moves, step));
    } else if (count(Verdict::fail) > 1 && count(Verdict::pass) > 0) {
      look_for_run();
    }
  }

  [[nodiscard]] std::ptrdiff_t count(Verdict verdict) const {
    return std::ranges::count(observed_, verdict, &Observed::value_type::second);
  }

  /// If no right slope lies between the wrong ones, they may be one run, whose ends are sought.
  void look_for_run() {
    const auto is_wrong = [](const auto& entry) { return entry.second == Verdict::fail; };
    const auto first = std::ranges::find_if(observed_, is_wrong);
    const auto after = std::ranges::find_if(std::views::reverse(observed_), is_wrong).base();
    if (!std::all_of(first, after, is_wrong)) {
      return;
    }
    const std::size_t last = std::prev(after)->first;
    const std::size_t above = after == observed_.end() ? gradient_.size() - 1 : after->first;
    look_for_end(first->first, first == observed_.begin() ? 0 : std::prev(first)->first);
    look_for_end(last, above);
  }

  /// Bisects between a `wrong` slope and one further out.
  void look_for_end(std::size_t wrong, std::size_t outer) {
    if (observe(outer) != Verdict::pass) {
      return;
    }
    for (std::size_t middle = std::midpoint(wrong, outer); middle != wrong;
         middle = std::midpoint(wrong, outer)) {
      const Verdict verdict = observe(middle);
      if (verdict == Verdict::undecided) {
        return;
      }
      (verdict == Verdict::fail ? wrong : outer) = middle;
    }
  }

  /// The measured slope less the claimed one, from a window whose shortest step is about `step`.
  double gap(std::size_t first, View moves, double step) {
    constexpr double window_width = 8;
    const double claimed = dot(moves, gradient_.subspan(first));
    return glance(along(first, moves), window_width * step).slope - claimed;
  }

  /// Follows the half with the larger gap. Slopes add up, so only one half needs measuring.
  std::size_t bisect(View moves, double step) {
    const auto broken = std::ranges::find_if(gradient_, [](double g) { return !std::isfinite(g); });
    if (broken != gradient_.end()) {
      return static_cast<std::size_t>(broken - gradient_.begin());
    }
    std::size_t first = 0;
    double whole = gap(first, moves, step);
    while (moves.size() > 1) {
      const std::size_t half = moves.size() / 2;
      const double left = gap(first, moves.first(half), step);
      if (std::abs(left) >= std::abs(whole - left)) {
        moves = moves.first(half);
        whole = left;
      } else {
        moves = moves.subspan(half);
        first += half;
        whole -= left;
      }
    }
    return first;
  }

  Verdict observe(std::size_t index) {
    if (observed_.contains(index)) {
      return observed_[index];
    }
    const Claim claim{
        .slope = gradient_[index], .is_decisive = false, .known_noise = findings_.known_noise(0)};
    Finding finding = probe_.judge_component(offset_ + index, 0, claim);
    observed_[index] = finding.check.verdict;
    findings_.add(offset_ + index, 0, std::move(finding));
    return observed_[index];
  }

  Probe& probe_;
  std::size_t offset_;
  View gradient_;
  Directions directions_;
  Findings& findings_;
  std::mt19937 random_;
  Observed observed_;
};

}  // namespace

std::string judge_large_block(Probe& probe, const Layout& inputs, std::size_t block, View gradient,
                              Findings& findings) {
  return LargeBlock(probe, inputs.blocks()[block], gradient, findings)
      .run(inputs.block_name(block));
}

}  // namespace switchback::check
