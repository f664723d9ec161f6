// The compiled side of the checks, where any point is a flat vector.
#pragma once

#include <functional>
#include <span>
#include <switchback/check/options.hpp>
#include <switchback/check/report.hpp>
#include <switchback/error.hpp>
#include <switchback/tape/params.hpp>

namespace switchback::detail {

/// A hand-written derivative has the wrong shape. A check turns this into a failure.
class ShapeError : public Error {
 public:
  using Error::Error;
};

using FlatValue = std::function<double(std::span<const double> x)>;
using FlatGradient = std::function<void(std::span<const double> x, std::span<double> gradient)>;
using FlatArray = std::function<Tensor(std::span<const double> x)>;
using TapeObjective = std::function<Tensor(const Params&)>;

/// A function and the gradient that is claimed for it.
struct Subject {
  Params point;
  FlatValue value;
  FlatGradient gradient;
};

GradientCheck check_subject(const Subject& subject, const CheckOptions& options = {});
/// Whether a few differences along one random direction agree with the gradient.
bool looks_right(const Subject& subject);

GradientCheck check_tape(const TapeObjective& objective, const Params& point,
                         const CheckOptions& options = {});
GradientCheck compare_with_tape(const TapeObjective& objective, const FlatGradient& gradient,
                                const Params& point, const CheckOptions& options);

/// A function with any number of outputs, and the matrix of derivatives that is claimed for it.
struct MatrixSubject {
  Params point;
  FlatArray values;
  FlatArray matrix;
};

GradientCheck check_jacobian(const MatrixSubject& subject, const CheckOptions& options);
/// The values are the gradient or, if there is one value for several inputs, the objective.
GradientCheck check_hessian(const MatrixSubject& subject, const CheckOptions& options);
GradientCheck check_hessian(const Subject& first_order, const FlatArray& hessian,
                            const CheckOptions& options);

}  // namespace switchback::detail
