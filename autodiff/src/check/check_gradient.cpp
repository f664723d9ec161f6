#include <algorithm>
#include <cmath>
#include <optional>
#include <switchback/check/check_gradient.hpp>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/tape/flat.hpp>
#include <vector>

#include "check/flat_check.hpp"
#include "check/ladder.hpp"

namespace switchback::detail {

namespace {

using Objective = std::function<Tensor(const Params&)>;

/// A point, and the tape's gradient there.
class Recorded {
 public:
  Recorded(const Objective& objective, const Params& point)
      : objective_(objective),
        point_(point),
        flat_(point),
        x_(flat_.start()),
        gradient_(x_.size()) {
    static_cast<void>(flat_.value_and_grad(objective_, x_, gradient_));
  }

  [[nodiscard]] bool has_float32() const {
    return std::ranges::any_of(flat_.layout().blocks(),
                               [](const auto& block) { return block.dtype == DType::float32; });
  }

  /// Whether this gradient is that of `exact`, but for the rounding of float32.
  [[nodiscard]] bool rounds(const Recorded& exact) const {
    return std::ranges::all_of(flat_.layout().blocks(), [&](const BlockLayout::Block& block) {
      return agree_in_float32(std::span(gradient_).subspan(block.offset, block.size),
                              std::span(exact.gradient_).subspan(block.offset, block.size));
    });
  }

  [[nodiscard]] GradientCheck check() const {
    check::FlatFunction function{
        .value = [&](std::span<const double> x) { return flat_.value(objective_, x); },
        .blocks = {},
        .component_name = [&](std::size_t index) { return flat_.name(index); }};
    auto named = point_.begin();
    for (const BlockLayout::Block& block : flat_.layout().blocks()) {
      function.blocks.push_back({named->name, block.size, block.dtype});
      ++named;
    }
    return check::check_flat(function, x_, gradient_);
  }

 private:
  static bool agree_in_float32(std::span<const double> rounded, std::span<const double> exact) {
    double largest = 0;
    for (const double slope : exact) {
      largest = std::max(largest, std::abs(slope));
    }
    // A slope that is small by cancellation keeps the rounding of its terms.
    const double cancellation = 32 * check::epsilon(DType::float32) * largest;
    return std::isfinite(largest) && std::ranges::equal(rounded, exact, [&](double a, double b) {
             return std::abs(a - b) <= 1e-4 * std::abs(b) + cancellation;
           });
  }

  const Objective& objective_;
  const Params& point_;
  Flat<Params> flat_;
  std::vector<double> x_;
  std::vector<double> gradient_;
};

/// In float32, noise and kinks often leave no step that is good. But if the same objective has the
/// same gradient in float64, that one can be checked in its place.
std::optional<GradientCheck> check_in_float64(const Objective& objective, const Params& point,
                                              const Recorded& narrow) {
  std::vector<Tensor> blocks = point.values();
  for (Tensor& block : blocks) {
    block = cast<double>(block);
  }
  const Params wide_point = point.with_values(std::move(blocks));
  std::optional<Recorded> wide;
  try {
    wide.emplace(objective, wide_point);
  } catch (const Error&) {
    return std::nullopt;  // the objective insists on float32
  }
  if (!narrow.rounds(*wide)) {
    return std::nullopt;
  }
  return wide->check();
}

}  // namespace

GradientCheck check_tape(const Objective& objective, const Params& point) {
  const Recorded recorded(objective, point);
  if (recorded.has_float32()) {
    if (auto result = check_in_float64(objective, point, recorded)) {
      return std::move(*result);
    }
  }
  return recorded.check();
}

}  // namespace switchback::detail
