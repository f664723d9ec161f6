#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <switchback/check/plain_array.hpp>
#include <switchback/check/report.hpp>
#include <switchback/optim/status.hpp>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback {

/// One point of a run's history.
template <class X>
struct Snapshot {
  X x{};
  double value = 0;             ///< in a mini-batch run, of the batch that was evaluated at x
  double largest_gradient = 0;  ///< in absolute value, of the gradient's elements
  double step = 0;              ///< that led here; 0 at the start
};

/// The part of a result that does not depend on the point's type.
struct Summary {
  Status status = Status::stopped;
  std::string reason{};
  double value = 0;
  std::size_t iterations = 0;
  std::size_t evaluations = 0;  ///< each of the value and the gradient together
  /// Of a mini-batch run: the mean loss of each whole epoch's examples, as they were met.
  std::vector<double> epoch_losses{};
  /// With `wrong_gradient`: the check that failed.
  std::optional<GradientCheck> gradient_check{};
  /// With early stopping: the validation loss at the start, after each epoch or step, and at the
  /// last point.
  std::vector<double> validation_losses{};

  [[nodiscard]] bool converged() const { return status == Status::converged; }
};

/// How a run ended: the last good point, with its own value and gradient.
template <class X>
struct Result : Summary {
  X x{};
  X gradient{};
  /// If the options ask for it: the start, and the point after each step.
  std::vector<Snapshot<X>> history{};
};

namespace detail {

std::string describe(const Summary& summary, const std::string& x, const std::string& gradient);

template <class X>
std::string point_text(const X& point) {
  if constexpr (XtensorExpression<X>) {
    return to_string(Tensor(point));
  } else if constexpr (Printable<X>) {
    return to_string(point);
  } else if constexpr (Number<X>) {
    return fmt::format("{}", point);
  } else {
    return to_string(plain_tensor(point));
  }
}

}  // namespace detail

template <class X>
std::string to_string(const Result<X>& result) {
  return detail::describe(result, detail::point_text(result.x),
                          detail::point_text(result.gradient));
}

template <class X>
inline constexpr bool prints_as_text<Result<X>> = true;

}  // namespace switchback
