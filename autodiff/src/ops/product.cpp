// prod and cumprod. Each takes a stack of directions, along which it is differentiated, so that it
// and its adjoint make up the derivatives of every order.
#include "kernels/product.hpp"

#include <bit>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/join.hpp>
#include <switchback/ops/scan.hpp>
#include <switchback/ops/shape.hpp>

#include "engine/dimensions.hpp"
#include "kernels/lines.hpp"
#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
extern const Op prod;
extern const Op prod_adjoint;
extern const Op cumprod;
extern const Op cumprod_adjoint;
}  // namespace ops

namespace detail {
namespace {

Tensor with_direction(const Tensor& directions, const Tensor& added) {
  return concatenate({directions, expand_dims(added, 0)});
}

Tensor without_direction(const Tensor& directions, std::size_t j) {
  return concatenate({cut(directions, 0, run_of(0, j)),
                      cut(directions, 0, run_of(j + 1, directions.shape(0) - j - 1))});
}

template <ProductKind Kind>
struct Product {
  static constexpr bool is_total = Kind == ProductKind::total;

  static Tensor forward(const Tensor& x, const Tensor& directions, AxisSet axis) {
    return record(is_total ? ops::prod : ops::cumprod, x.dtype(),
                  reduced_shape(x.shape(), is_total ? axis : 0, Dims::keep), {x, directions},
                  {.axes = axis});
  }

  static Tensor adjoint(const Tensor& x, const Tensor& directions, const Tensor& g, AxisSet axis) {
    return record(is_total ? ops::prod_adjoint : ops::cumprod_adjoint, x.dtype(), x.shape(),
                  {x, directions, g}, {.axes = axis});
  }

  /// The slope of sum(g * forward(x, directions)) in x, or else in the first directions of `at`.
  static Tensor slope(const Backward& at, std::size_t operand, const Tensor& directions,
                      const Tensor& g) {
    const Tensor& x = at.operands[0];
    if (operand == 0) {
      return adjoint(x, directions, g, at.attributes.axes);
    }
    std::vector<Tensor> slopes;
    slopes.reserve(at.operands[1].shape(0));
    for (std::size_t j = 0; j < at.operands[1].shape(0); ++j) {
      slopes.push_back(adjoint(x, without_direction(directions, j), g, at.attributes.axes));
    }
    return stack(slopes);
  }

  static std::optional<Tensor> pull_back(const Backward& at, std::size_t operand) {
    return slope(at, operand, at.operands[1], at.adjoint);
  }

  /// The adjoint's own adjoint is one more direction.
  static std::optional<Tensor> pull_back_adjoint(const Backward& at, std::size_t operand) {
    const Tensor directions = with_direction(at.operands[1], at.adjoint);
    return operand == 2 ? forward(at.operands[0], directions, at.attributes.axes)
                        : slope(at, operand, directions, at.operands[2]);
  }

  static Tensor of(Tensor x, AxisSet axis) {
    x = as_numeric(std::move(x));
    Shape no_directions = x.shape();
    no_directions.insert(0, 0);
    return forward(x, zeros(no_directions, x.dtype()), axis);
  }

  static Geometry describe(const PerArray<Shape>& shapes, const Attributes& attributes) {
    return lines_along(shapes[1], sliced_axis(attributes), static_cast<std::int64_t>(shapes[2][0]));
  }

  static constexpr Op forward_op(std::string_view name) {
    return {.name = name,
            .kind = OpKind::whole,
            .arity = 2,
            .flow = is_total ? Flow::spreads : Flow::mixes,
            .find_kernel = [](DType dtype,
                              const Geometry& lines) { return find_product(Kind, dtype, lines); },
            .pullback = pull_back,
            .describe = describe};
  }

  static constexpr Op adjoint_op(std::string_view name) {
    return {.name = name,
            .kind = OpKind::whole,
            .arity = 3,
            .flow = Flow::mixes,
            .find_kernel =
                [](DType dtype, const Geometry& lines) {
                  return find_product_adjoint(Kind, dtype, lines);
                },
            .pullback = pull_back_adjoint,
            .describe = describe};
  }
};

using Total = Product<ProductKind::total>;
using Running = Product<ProductKind::running>;

/// `x` with the given axes merged into one, which comes last.
Tensor merged_last(Tensor x, AxisSet axes) {
  Shape shape = reduced_shape(x.shape(), axes, Dims::drop);
  shape.push_back(element_count(group_shape(x.shape(), axes)));
  Shape order;
  for (const bool is_merged : {false, true}) {
    for (std::size_t axis = 0; axis < x.dimension(); ++axis) {
      if (contains(axes, axis) == is_merged) {
        order.push_back(axis);
      }
    }
  }
  return reshaped(transpose(std::move(x), order), std::move(shape));
}

}  // namespace
}  // namespace detail

namespace ops {
using namespace detail;

constexpr Op prod = Total::forward_op("prod");
constexpr Op prod_adjoint = Total::adjoint_op("prod_adjoint");
constexpr Op cumprod = Running::forward_op("cumprod");
constexpr Op cumprod_adjoint = Running::adjoint_op("cumprod_adjoint");

const Registration product_registration{&prod, &prod_adjoint, &cumprod, &cumprod_adjoint};

}  // namespace ops

Tensor prod(Tensor x, const Axes& axes, Dims dims) {
  detail::AxisSet set = detail::resolve_axes("prod", axes, x.shape());
  Shape shape = detail::reduced_shape(x.shape(), set, dims);
  if (!std::has_single_bit(set)) {
    x = detail::merged_last(std::move(x), set);
    set = detail::AxisSet{1} << (x.dimension() - 1);
  }
  return detail::reshaped(detail::Total::of(std::move(x), set), std::move(shape));
}

Tensor cumprod(Tensor x, Integer axis) {
  const detail::AxisSet along = detail::resolve_axes("cumprod", axis.value, x.shape());
  return detail::Running::of(std::move(x), along);
}

Tensor cumprod(Tensor x) {
  return cumprod(flatten(std::move(x)), 0);
}

}  // namespace switchback
