#pragma once

#include <switchback/autodiff.hpp>
#include <switchback/inference/infer.hpp>

#include "inference/assembly.hpp"
#include "inference/directions.hpp"
#include "inference/whitening.hpp"

namespace switchback::inference {

/// A function's derivatives along the directions in which its point is free.
class Neighbourhood {
 public:
  Neighbourhood(const ArrayFunction& function, const Params& point, const Params& start,
                const Bounds& bounds)
      : function_(function), directions_(point, start, bounds) {}

  [[nodiscard]] const Directions& directions() const { return directions_; }
  [[nodiscard]] Tensor values() const { return at(origin()); }
  [[nodiscard]] Tensor gradient() const { return grad(total(), origin()); }
  [[nodiscard]] Tensor curvature() const { return hessian(total(), origin()); }

  /// A row for each element of the function's result or, `by_observation`, of its first axis.
  [[nodiscard]] Tensor slopes(bool by_observation) const {
    const auto rows = [&](const Tensor& amounts) {
      const Tensor all = at(amounts);
      return by_observation ? sum(reshape(all, {all.shape()[0], -1}), 1) : flatten(all);
    };
    return jacobian(rows, origin());
  }

  /// Says whether any direction was dropped.
  bool hold_at_bounds(const Tensor& curvatures, Inference& inference) {
    const std::size_t before = directions_.size();
    add_doubt(
        inference, Doubt::Kind::on_bound, directions_.hold_at_bounds(curvatures),
        "on a bound, where a standard error does not hold. The others' errors take this as fixed.");
    return directions_.size() != before;
  }

  /// One of Newton's steps. Along a curved ridge, the curvature vanishes only as the gradient does.
  void polish(const Tensor& curvatures) {
    const Tensor basis = whiten_balanced(curvatures, 1e-6).basis;
    const Tensor step = -matmul(basis, matmul(gradient(), basis));
    if (directions_.allows(step)) {
      polish_ = polish_ + step;
    }
  }

 private:
  [[nodiscard]] Tensor origin() const { return polish_ + zeros({directions_.size()}); }
  [[nodiscard]] Tensor at(const Tensor& amounts) const {
    return cast<double>(function_(directions_.moved(amounts)));
  }
  [[nodiscard]] std::function<Tensor(const Tensor&)> total() const {
    return [this](const Tensor& amounts) { return sum(at(amounts)); };
  }

  const ArrayFunction& function_;
  Directions directions_;
  Tensor polish_;
};

}  // namespace switchback::inference
