#include "constraints/transform.hpp"

#include <fmt/format.h>

#include <numbers>
#include <switchback/autodiff.hpp>

namespace switchback::detail {
namespace {

/// How far below its start, as a factor, a distance from a bound stops being searched by its
/// logarithm.
constexpr double knee = 100;

/// The start of one block, and the complaints about it.
struct Start {
  std::string_view name;
  Tensor value;

  [[noreturn]] void refuse(std::string_view rule, std::string_view fault) const {
    throw Error(
        fmt::format("the block \"{}\" must {}, but {}. Choose another start.", name, rule, fault));
  }

  void require_axes(std::string_view rule, bool has_them) const {
    if (!has_them) {
      refuse(rule, fmt::format("it has the shape {}", value.shape()));
    }
  }

  /// `holds` is a mask like `shown`, whose elements a message calls `what`.
  void require(std::string_view rule, const Tensor& holds, const Tensor& shown,
               std::string_view what) const {
    if (holds.size() == 0 || !static_cast<bool>(amax(!holds))) {
      return;
    }
    const auto position = static_cast<std::size_t>(argmax(!holds).item());
    const Shape element = element_index(shown.shape(), position);
    refuse(rule, fmt::format("{}{} is {}", what, element.empty() ? "" : " at " + to_string(element),
                             reshape(shown, {-1})[position].item()));
  }
};

/// The nearest normal number past `bound`, so that rounding never lands on the bound itself.
double just_inside(double bound, double toward, DType dtype) {
  const auto step = [&]<class T>(T) -> double {
    const T least = std::copysign(std::numeric_limits<T>::min(), static_cast<T>(toward - bound));
    return bound == 0 ? least : std::nextafter(static_cast<T>(bound), static_cast<T>(toward));
  };
  return dtype == DType::float32 ? step(float{}) : step(double{});
}

/// The s of the distances d = s sinh(u)^2, which are exponential in u well above s, and quadratic
/// below it.
Tensor scale_of(const Tensor& distances) {
  return distances.size() == 0 ? distances : amax(distances) / knee;
}

/// The parameter u of a curve x = edge + width sine(u)^2, for a start that may lie very far from
/// the edge. Near the start, x is measured from there, and the free coordinate moves on the scale
/// of x.
struct Curve {
  Curve(Tensor start_value, const Tensor& distance, Tensor start_angle)
      : start(std::move(start_value)),
        angle(std::move(start_angle)),
        pace(minimum(maximum(abs(start), 1) / distance, 1)) {}

  [[nodiscard]] Tensor angle_at(const Tensor& free) const {
    return (1 - pace) * angle + pace * free;
  }

  /// sine(u0 + w)^2 - sine(u0)^2 = sine(w) sine(2 u0 + w), for sin and for sinh.
  [[nodiscard]] Tensor value_at(const Tensor& free, auto sine, const Tensor& width,
                                const Tensor& from_edge) const {
    const Tensor turn = pace * (free - angle);
    const Tensor from_start = start + width * (sine(turn) * sine(2 * angle + turn));
    return where(abs(turn) < 0.1 * minimum(angle, 1), from_start, from_edge);
  }

  Tensor start;
  Tensor angle;
  Tensor pace;
};

Transform beyond(const Tensor& start, double bound, double side) {
  const Tensor distance = side * (start - bound);
  const Tensor scale = scale_of(distance);
  const Curve curve(start, distance, asinh(sqrt(distance / scale)));
  const double edge = just_inside(bound, side * HUGE_VAL, start.dtype());
  return {curve.angle, [curve, edge, width = side * scale](const Tensor& free) {
            const auto sine = [](const Tensor& u) { return sinh(u); };
            return curve.value_at(free, sine, width,
                                  edge + width * square(sinh(curve.angle_at(free))));
          }};
}

/// x = near + (far - near) sin(u)^2, where `near` is the bound nearer to the start.
Transform between(const Tensor& start, double lower, double upper) {
  const DType dtype = start.dtype();
  const Tensor low = cast(Tensor(just_inside(lower, upper, dtype)), dtype);
  const Tensor high = cast(Tensor(just_inside(upper, lower, dtype)), dtype);
  // Halves, since the whole width may overflow.
  const Tensor above = start / 2 - lower / 2;
  const Tensor below = upper / 2 - start / 2;
  const Tensor near = where(above < below, low, high);
  const Tensor far = where(above < below, high, low);
  const Tensor nearer = minimum(above, below);
  const Curve curve(start, 2 * nearer, atan2(sqrt(nearer), sqrt(maximum(above, below))));
  return {curve.angle, [curve, near, far, half = far / 2 - near / 2](const Tensor& free) {
            const auto sine = [](const Tensor& u) { return std::numbers::sqrt2 * sin(u); };
            const Tensor angle = curve.angle_at(free);
            const Tensor share = square(sine(angle));
            const Tensor from_edge =
                where(share < 1, near + half * share, far - half * (2 * square(cos(angle))));
            return curve.value_at(free, sine, half, from_edge);
          }};
}

/// Whether a bound is as good as none: so far out that slopes toward it would overflow.
bool is_open(double bound, const Tensor& start) {
  const double reach = start.dtype() == DType::float32 ? 1e25 : 1e150;
  return static_cast<bool>(all(std::abs(bound) / reach >= maximum(abs(cast<double>(start)), 1)));
}

Transform bounded(const Start& start, double lower, double upper) {
  const Tensor& x = start.value;
  const std::string rule = std::isinf(upper)   ? fmt::format("be above {}", lower)
                           : std::isinf(lower) ? fmt::format("be below {}", upper)
                                               : fmt::format("be between {} and {}", lower, upper);
  start.require(rule, x > lower && x < upper, x, "its value");
  if (is_open(upper, x)) {
    return is_open(lower, x) ? Transform{x, std::identity()} : beyond(x, lower, 1);
  }
  return is_open(lower, x) ? beyond(x, upper, -1) : between(x, lower, upper);
}

Tensor along_last(const Tensor& x, std::int64_t start, std::int64_t stop) {
  return view(x, xt::ellipsis(), xt::range(start, stop));
}

/// The squares of a point on the unit sphere, which is (2 v, 1 - |v|^2) / (1 + |v|^2) in
/// stereographic coordinates v.
Transform on_simplex(const Start& start) {
  const Tensor& x = start.value;
  constexpr std::string_view rule = "be positive and sum to 1 along its last axis";
  start.require_axes(rule, x.dimension() > 0);
  start.require(rule, x > 0, x, "its value");
  const Tensor totals = sum(x, -1);
  start.require(rule, abs(totals - 1) < 1e-5, totals, "its sum");
  const Tensor roots = sqrt(x / expand_dims(totals, -1));
  const auto count = static_cast<std::int64_t>(x.shape(-1));
  return {along_last(roots, 0, -1) / (1 + along_last(roots, -1, count)), [](const Tensor& free) {
            const Tensor length = sum(square(free), -1, keep_dims);
            const Tensor sphere = concatenate({2 * free, 1 - length}, -1) / (1 + length);
            return square(sphere) + just_inside(0, 1, free.dtype());
          }};
}

/// The first element, and the gaps after it.
Transform in_order(const Start& start) {
  const Tensor& x = start.value;
  constexpr std::string_view rule = "never decrease along its last axis";
  start.require_axes(rule, x.dimension() > 0);
  const Tensor gaps = diff(x);
  start.require(rule, gaps >= 0 && isfinite(gaps), gaps, "the rise");
  const Tensor widest = scale_of(gaps);
  const Tensor scale = where(widest > 0, widest, 1 / knee);
  // A tie is opened, since at u = 0 it would have no slope to leave by.
  const Tensor free_gaps = where(gaps > 0, asinh(sqrt(gaps / scale)), 0.1);
  const auto count = static_cast<std::int64_t>(x.shape(-1));
  return {concatenate({along_last(x, 0, 1), free_gaps}, -1), [count, scale](const Tensor& free) {
            const Tensor rises = scale * square(sinh(along_last(free, 1, count)));
            return cumsum(concatenate({along_last(free, 0, 1), rises}, -1), -1);
          }};
}

/// For each element of a square matrix, its place among those of the lower triangle, row by row.
Tensor places_in_triangle(std::size_t size) {
  const Tensor row = expand_dims(arange(size), 1);
  return cast<std::int64_t>(row * (row + 1) / 2) + minimum(arange(size), row);
}

Tensor times_own_transpose(const Tensor& factor) {
  const Tensor product = einsum("...ik,...jk->...ij", factor, factor);
  return 0.5 * (product + einsum("...ij->...ji", product));
}

Tensor factor_of(const Start& start, std::string_view rule) try {
  return cholesky(start.value);
} catch (const DomainError& error) {
  start.refuse(rule, fmt::format("it is not ({})", error.what()));
}

/// (L M)(L M)', where L is the start's Cholesky factor and the lower triangular M begins as I. The
/// free coordinates are a row for each element of that triangle, and a column for each matrix.
Transform definite(const Start& start) {
  const Tensor& x = start.value;
  constexpr std::string_view rule = "be symmetric and positive definite";
  start.require_axes(rule, x.dimension() >= 2 && x.shape(-1) == x.shape(-2) && x.size() > 0);
  const Tensor factor = factor_of(start, rule);
  const std::size_t size = x.shape(-1);
  const Tensor places = reshape(places_in_triangle(size), {-1});
  const Tensor is_diagonal = eye(size, DType::boolean);
  const double root_knee = std::sqrt(knee);
  return {
      zeros({size * (size + 1) / 2, x.size() / (size * size)}, x.dtype()), [=](const Tensor& free) {
        const Tensor entries = reshape(transpose(free[places]), factor.shape());
        const Tensor diagonals = sinh(entries + std::asinh(root_knee)) / root_knee;
        return times_own_transpose(matmul(factor, where(is_diagonal, diagonals, tril(entries))));
      }};
}

}  // namespace

Transform make_transform(std::string_view name, const Tensor& start, Constraint constraint) {
  const Start floating{name, is_floating(start.dtype()) ? start : cast<double>(start)};
  switch (constraint.kind) {
    case Constraint::Kind::bounds:
      return bounded(floating, constraint.lower, constraint.upper);
    case Constraint::Kind::simplex:
      return on_simplex(floating);
    case Constraint::Kind::ordered:
      return in_order(floating);
    case Constraint::Kind::positive_definite:
      return definite(floating);
    case Constraint::Kind::fixed:
      return {zeros({0}), [held = floating.value](const Tensor& /*free*/) { return held; }};
    default:
      return {floating.value, std::identity()};
  }
}

}  // namespace switchback::detail
