// Operations that keep each element's value.
#include <switchback/ops/cast.hpp>

#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

/// A variable of an inner recording, whose value depends on an outer one.
constexpr Op identity{.name = "identity",
                      .kind = OpKind::identity,
                      .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                        return at.adjoint;
                      }};

constexpr Op detach{.name = "detach", .kind = OpKind::identity};

constexpr Op cast{.name = "cast",
                  .kind = OpKind::cast,
                  .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                    return switchback::cast(at.adjoint, at.operands[0].dtype());
                  }};

const Registration registration{&identity, &detach, &cast};

}  // namespace ops

Tensor cast(Tensor x, DType dtype) {
  const detail::Node& node = detail::node_of(x);
  if (node.dtype == dtype) {
    return x;
  }
  return detail::record(ops::cast, dtype, node.shape, {std::move(x)});
}

}  // namespace switchback
