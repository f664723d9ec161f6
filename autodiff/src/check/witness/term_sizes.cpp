#include "check/witness/term_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/random.hpp>
#include <switchback/tape/recording.hpp>

#include "tape/observer.hpp"

namespace switchback::check {

namespace {

/// Far above the rounding of float32, yet small enough to act linearly.
constexpr double shake = 1e-3;
/// One shake may cancel by chance.
constexpr int shakes = 4;

class Shaker final : public detail::Observer {
 public:
  /// The most elements in one operand, or the number of operations if that is more.
  [[nodiscard]] std::size_t terms() const { return std::max(largest_, operations_ / shakes); }

  void forward(const detail::Link& link) override {
    for (const detail::Recorded& operand : link.operands) {
      if (const auto* tensor = std::get_if<Tensor>(&operand)) {
        largest_ = std::max(largest_, tensor->size());
      }
    }
  }

  detail::Recorded adjust(const detail::Recorded& adjoint) override {
    ++operations_;
    if (const auto* tensor = std::get_if<Tensor>(&adjoint)) {
      return *tensor * factor(random_.uniform(tensor->shape(), tensor->dtype()));
    }
    return std::get<Scalar>(adjoint) * factor(random_.uniform());
  }

  void backward(const detail::Link& /*link*/, std::size_t /*operand*/,
                const detail::Recorded& /*adjoint*/, const detail::Recorded& /*part*/) override {}
  void label(const detail::Recorded& /*value*/, std::string_view /*name*/) override {}

 private:
  template <class T>
  static T factor(const T& uniform) {
    return 1 + shake * (2 * uniform - 1);
  }

  Random random_{0};
  std::size_t largest_ = 0;
  std::size_t operations_ = 0;
};

}  // namespace

TermSizes measure_terms(const std::function<Vector()>& record, View gradient) {
  Vector sizes(gradient.size());
  Shaker shaker;
  for (int round = 0; round < shakes; ++round) {
    const detail::Recording outer;  // Scalar operations are observed only while recordings nest
    const Vector shaken = record();
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = std::max(sizes[i], std::abs(shaken[i] - gradient[i]) / shake);
    }
  }
  return {std::move(sizes),
          static_cast<double>(shaker.terms()) / static_cast<double>(gradient.size())};
}

}  // namespace switchback::check
