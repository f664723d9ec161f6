#include "constraints/transform.hpp"

#include <fmt/format.h>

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

/// d = s sinh(u)^2: exponential in u well above the scale s, and quadratic below it.
Transform distances(const Tensor& start) {
  const Tensor scale = start.size() == 0 ? start : amax(start) / knee;
  return {asinh(sqrt(start / scale)),
          [scale](const Tensor& free) { return scale * square(sinh(free)); }};
}

Transform beyond(const Tensor& start, double bound, double side) {
  auto [free_start, to_distance] = distances(side * (start - bound));
  const double edge = just_inside(bound, side * HUGE_VAL, start.dtype());
  return {free_start, [edge, side, to_distance = std::move(to_distance)](const Tensor& free) {
            return edge + side * to_distance(free);
          }};
}

/// x = lower + width sin(u)^2, computed from the nearer end.
Transform between(const Tensor& start, double lower, double upper) {
  const double low = just_inside(lower, upper, start.dtype());
  const double high = just_inside(upper, lower, start.dtype());
  const double half_width = high / 2 - low / 2;  // the whole may overflow
  return {atan2(sqrt(start / 2 - lower / 2), sqrt(upper / 2 - start / 2)), [=](const Tensor& free) {
            const Tensor share = square(sin(free));
            return where(share < 0.5, low + half_width * (2 * share),
                         high - half_width * (2 * square(cos(free))));
          }};
}

Transform bounded(const Start& start, double lower, double upper) {
  const Tensor& x = start.value;
  const std::string rule = std::isinf(upper)   ? fmt::format("be above {}", lower)
                           : std::isinf(lower) ? fmt::format("be below {}", upper)
                                               : fmt::format("be between {} and {}", lower, upper);
  start.require(rule, x > lower && x < upper, x, "its value");
  if (std::isinf(lower) || std::isinf(upper)) {
    return std::isinf(upper) ? beyond(x, lower, 1) : beyond(x, upper, -1);
  }
  return between(x, lower, upper);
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
  constexpr std::string_view rule = "increase along its last axis";
  start.require_axes(rule, x.dimension() > 0);
  const Tensor gaps = diff(x);
  start.require(rule, gaps > 0 && isfinite(gaps), gaps, "the rise");
  auto [free_gaps, to_gaps] = distances(gaps);
  const auto count = static_cast<std::int64_t>(x.shape(-1));
  return {concatenate({along_last(x, 0, 1), free_gaps}, -1),
          [count, to_gaps = std::move(to_gaps)](const Tensor& free) {
            const Tensor rises = to_gaps(along_last(free, 1, count));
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
