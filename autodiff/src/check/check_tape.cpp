// The check of the tape's own gradient.
#include <algorithm>
#include <cmath>
#include <switchback/check/subject.hpp>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/tape/flat.hpp>
#include <vector>

#include "check/slope/ladder.hpp"

namespace switchback::detail {

namespace {

/// The tape's gradient at a point.
class Recorded {
 public:
  Recorded(const TapeObjective& objective, const Params& point)
      : flat_(point), gradient_(flat_.layout().size()) {
    static_cast<void>(flat_.value_and_grad(objective, flat_.start(), gradient_));
  }

  /// Whether this gradient is that of `exact`, but for the rounding of float32.
  [[nodiscard]] bool rounds(const Recorded& exact) const {
    return std::ranges::all_of(flat_.layout().blocks(), [&](const BlockLayout::Block& block) {
      return agree_in_float32(std::span(gradient_).subspan(block.offset, block.size),
                              std::span(exact.gradient_).subspan(block.offset, block.size));
    });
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

  Flat<Params> flat_;
  std::vector<double> gradient_;
};

/// In float32, noise and kinks often leave no step that is good. But if the same objective has the
/// same gradient in float64, that one can be checked in its place.
Params sharpest_point(const TapeObjective& objective, const Params& point) {
  std::vector<Tensor> blocks = point.values();
  if (std::ranges::find(blocks, DType::float32, &Tensor::dtype) == blocks.end()) {
    return point;
  }
  for (Tensor& block : blocks) {
    block = cast<double>(block);
  }
  const Params wide = point.with_values(std::move(blocks));
  try {
    return Recorded(objective, point).rounds(Recorded(objective, wide)) ? wide : point;
  } catch (const Error&) {
    return point;  // the objective insists on float32, or the check will meet the error again
  }
}

}  // namespace

GradientCheck check_tape(const TapeObjective& objective, const Params& point,
                         const CheckOptions& options) {
  const Params sharpest = sharpest_point(objective, point);
  const Flat<Params> flat(sharpest);
  const auto value = [&](std::span<const double> x) { return flat.value(objective, x); };
  const auto gradient = [&](std::span<const double> x, std::span<double> slopes) {
    static_cast<void>(flat.value_and_grad(objective, x, slopes));
  };
  return check_subject({sharpest, value, gradient}, options);
}

}  // namespace switchback::detail
