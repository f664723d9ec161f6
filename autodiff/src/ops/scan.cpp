#include <algorithm>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/scan.hpp>
#include <switchback/ops/shape.hpp>

#include "engine/dimensions.hpp"
#include "kernels/lines.hpp"
#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace detail {
namespace {

/// Sums of float32 keep their digits in double, and those of integers wrap around.
template <class T>
using Total = std::conditional_t<std::floating_point<T>, double, std::uint64_t>;

/// The parameter is the direction: 1 or -1.
template <class T, std::size_t Bundle>
void add_up(const Geometry& geometry, const Pointers& pointers) {
  auto* result = static_cast<T*>(pointers[0]);
  const auto* x = static_cast<const T*>(pointers[1]);
  const bool rises = geometry.parameter > 0;
  for_each_bundle<Bundle>(geometry, [&](const Line& line, std::size_t count) {
    std::array<Total<T>, Bundle> totals;  // NOLINT(*-member-init): only some are used
    std::fill_n(totals.begin(), count, 0);
    for (std::size_t i = 0; i < line.length; ++i) {
      const std::size_t at = line[rises ? i : line.length - 1 - i];
      for (std::size_t c = 0; c < count; ++c) {
        totals[c] += static_cast<Total<T>>(x[at + c]);
        result[at + c] = static_cast<T>(totals[c]);
      }
    }
  });
}

Kernel find_cumsum(DType dtype, const Geometry& geometry) {
  return with_element_type(dtype, [&]<class T>(T) -> Kernel {
    return geometry.width == 1 ? add_up<T, 1> : add_up<T, wide_bundle>;
  });
}

}  // namespace
}  // namespace detail

namespace ops {
using namespace detail;

/// Its adjoint is the same sum from the other end.
constexpr Op cumsum{.name = "cumsum",
                    .kind = OpKind::whole,
                    .find_kernel = find_cumsum,
                    .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                      return record(cumsum, at.adjoint.dtype(), at.adjoint.shape(), {at.adjoint},
                                    {at.attributes.axes, -at.attributes.parameter});
                    },
                    .describe =
                        [](const PerArray<Shape>& shapes, const Attributes& attributes) {
                          return lines_along(shapes[0], sliced_axis(attributes),
                                             attributes.parameter);
                        }};

const Registration registration{&cumsum};

}  // namespace ops

Tensor cumsum(Tensor x, Integer axis) {
  const detail::AxisSet along = detail::resolve_axes("cumsum", axis.value, x.shape());
  const Tensor terms = detail::as_numeric(std::move(x));
  return detail::record(ops::cumsum, terms.dtype(), terms.shape(), {terms}, {along, 1});
}

Tensor cumsum(Tensor x) {
  return cumsum(flatten(std::move(x)), 0);
}

Tensor diff(Tensor x, Integer order, Integer axis) {
  const std::size_t along = detail::resolve_axis("diff", axis.value, x.shape(), x.dimension());
  const std::size_t times = detail::resolve_count("diff", "the order", order);
  x = detail::as_numeric(std::move(x));
  if (times >= x.shape()[along]) {
    return detail::cut(std::move(x), along, detail::run_of(0, 0));
  }
  for (std::size_t i = 0; i < times; ++i) {
    const std::size_t count = x.shape()[along] - 1;
    x = detail::cut(x, along, detail::run_of(1, count)) -
        detail::cut(x, along, detail::run_of(0, count));
  }
  return x;
}

}  // namespace switchback
