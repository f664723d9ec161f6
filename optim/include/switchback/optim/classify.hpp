// What kind of point this is, from the gradient and the Hessian's eigenvalues.
#pragma once

#include <cstdint>
#include <string>
#include <switchback/optim/task.hpp>
#include <vector>

namespace switchback {

enum class PointKind : std::uint8_t {
  not_stationary,
  minimum,
  maximum,
  saddle,
  inconclusive,  ///< second derivatives cannot tell, as for x^4 and x^3 at 0
};

enum class Definiteness : std::uint8_t {
  positive_definite,  ///< strictly convex here
  positive_semidefinite,
  negative_definite,  ///< strictly concave here
  negative_semidefinite,
  indefinite,
  zero,
  undefined,  ///< the objective or a derivative is not finite
};

struct Classification {
  PointKind kind = PointKind::inconclusive;
  std::string reason{};
  Definiteness definiteness = Definiteness::undefined;
  /// The largest size of an eigenvalue over the smallest; infinite if the Hessian is singular.
  double condition_number = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> eigenvalues{};  ///< of the Hessian, in ascending order
  double gradient_norm = 0;
};

struct ClassifyOptions {
  /// How near a stationary point must be, relative to each element of x, or to 0.001 if that is
  /// more.
  double tolerance = 1e-6;
  /// On a bound, an element with a slope counts by which way that slope goes.
  Bounds bounds{};
};

/// The names as they are spelled in code.
std::string_view to_string(PointKind kind);
std::string_view to_string(Definiteness definiteness);
std::string to_string(const Classification& found);

template <>
inline constexpr bool prints_as_text<PointKind> = true;
template <>
inline constexpr bool prints_as_text<Definiteness> = true;
template <>
inline constexpr bool prints_as_text<Classification> = true;

namespace detail {

Classification classify(const Problem& problem, const ClassifyOptions& options);

}  // namespace detail

/// Takes any objective that `minimize` does. The constraints of Params are not looked at.
template <class X, detail::Optimizable<X> F>
Classification classify_point(F&& objective, const X& x, const ClassifyOptions& options = {}) {
  return detail::classify(detail::make_task(Goal::minimum, objective, x).problem, options);
}

}  // namespace switchback
