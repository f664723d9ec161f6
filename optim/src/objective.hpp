// The function that a run minimizes, and its points.
#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <switchback/optim/problem.hpp>
#include <vector>

#include "vectors.hpp"

namespace switchback::detail {

/// A point with its value and gradient.
struct Sample {
  explicit Sample(Vector point) : x(std::move(point)), gradient(x.size()) {}

  [[nodiscard]] bool finite() const {
    return std::isfinite(value) && std::isfinite(largest_gradient);
  }

  Vector x;
  Vector gradient;
  double value = 0;
  double largest_gradient = 0;
  bool unbounded = false;  ///< x overflowed, or the value is -inf
};

/// Calls a problem's objective: counts the calls, turns a maximum into a minimum, and turns a
/// DomainError into NaN.
class Objective {
 public:
  explicit Objective(const Problem& problem);

  /// On all the examples, if there are any.
  void evaluate(Sample& sample);
  void evaluate(Sample& sample, Rows rows);
  /// The same mean as `evaluate`, from calls that see no more than `batch_size` rows.
  void evaluate_in_batches(Sample& sample, std::size_t batch_size);

  [[nodiscard]] std::size_t evaluations() const { return evaluations_; }
  [[nodiscard]] Goal goal() const { return problem_.goal; }
  /// 1, or -1 for a maximum: the factor between our values and the caller's.
  [[nodiscard]] double sign() const { return problem_.goal == Goal::maximum ? -1 : 1; }
  /// What is wrong with the latest sample, which is not finite.
  [[nodiscard]] std::string fault(const Sample& sample) const;

  /// The relative rounding of an element of x.
  [[nodiscard]] double epsilon(std::size_t index) const { return epsilon_of(float32_[index]); }
  /// The relative rounding of the value.
  [[nodiscard]] double epsilon() const { return epsilon_of(!problem_.float32.empty()); }
  /// An element of x as the objective sees it.
  [[nodiscard]] double rounded(std::size_t index, double element) const {
    return float32_[index] ? static_cast<float>(element) : element;
  }
  /// The smallest size that an element of x, or of the gradient, holds with all its digits.
  [[nodiscard]] double smallest(std::size_t index) const {
    return float32_[index] ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  }

 private:
  static double epsilon_of(bool float32) {
    return float32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  }

  [[nodiscard]] bool representable(View x) const;
  Rows all_rows();

  const Problem& problem_;
  std::vector<bool> float32_;
  std::vector<std::int64_t> all_rows_;
  std::size_t evaluations_ = 0;
  std::string domain_error_;
};

}  // namespace switchback::detail
