// What the tape and the engine know about an operation.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <switchback/shape.hpp>

#include "kernels/kernel.hpp"

namespace switchback {

class Tensor;

namespace detail {

struct Backward;
struct ScalarRule;

/// How an operation's elements relate to its operands'. The engine works from this alone.
enum class OpKind : std::uint8_t {
  // Leaves.
  input,    ///< the plan's input number `parameter`
  literal,  ///< one number, whose bytes are `parameter`
  // Views, which move no data.
  identity,
  broadcast,
  reshape,
  swap_axes,  ///< the two `axes`
  slice,      ///< (x, start): along the one axis in `axes`, in steps of `parameter`
  // Computed.
  map,
  cast,
  reduce,   ///< over `axes`
  matmul,   ///< `parameter` says which operand is an adjoint, counting from 1
  pad,      ///< (x, start): the adjoint of slice
  gather,   ///< (table, indices)
  scatter,  ///< (values, indices): the adjoint of gather
  iota,     ///< (first): the vector first, first + 1, ...
  whole,    ///< one kernel call on whole row-major arrays, as `describe` says
};

/// Which element types an elementwise operation computes in.
enum class Typing : std::uint8_t {
  floating,   ///< integers become float64
  numeric,    ///< integers stay integers
  predicate,  ///< gives 0 or 1, which becomes bool
};

/// What the reverse sweep must know to tell "not selected" from an adjoint that happens to be zero.
enum class Flow : std::uint8_t {
  elementwise,  ///< an operand's element is selected where the result's is
  pole,         ///< the same, and the slope can be infinite at a finite point
  chains,       ///< elementwise, but the second operand only where the first is not zero
  routes,       ///< the pullback passes on the adjoint to every element, with positive weights
  selects,      ///< the pullback passes on the adjoint to some elements only
  spreads,      ///< a result, of the same rank, depends on all the elements along `axes`
  mixes,        ///< the selection cannot be followed
};

/// The settings of one use of an operation. They are part of a plan's identity.
struct Attributes {
  std::uint64_t axes = 0;  ///< one bit for each axis
  std::int64_t parameter = 0;

  friend bool operator==(const Attributes&, const Attributes&) = default;
};

/// The contribution to one operand's adjoint, perhaps in a shape that the operand was broadcast to.
/// Nothing where the derivative is zero.
using Pullback = std::optional<Tensor> (*)(const Backward&, std::size_t operand);

/// The sizes that the kernel of a `whole` operation is called with, from the shapes of its result
/// and its operands.
using Describe = Geometry (*)(const PerArray<Shape>&, const Attributes&);

}  // namespace detail

struct Op {
  std::string_view name;
  detail::OpKind kind;
  std::size_t arity = 1;
  detail::Typing typing = detail::Typing::numeric;
  detail::Flow flow = detail::Flow::routes;
  /// The time for an element, in additions.
  unsigned cost = 1;
  /// Whether its kernels heed `Geometry::fetched_bytes`.
  bool fetches = false;
  /// For a reduction: its value over no elements, and the reduction that merges partial results.
  double identity = 0;
  const Op* merge = nullptr;
  detail::KernelFinder find_kernel = nullptr;
  /// Null if the result is piecewise constant.
  detail::Pullback pullback = nullptr;
  detail::Describe describe = nullptr;
  /// The same elementwise operation on Scalars.
  const detail::ScalarRule* scalar = nullptr;
};

namespace detail {

constexpr bool is_leaf(const Op& op) {
  return op.kind <= OpKind::literal;
}

constexpr bool is_view(const Op& op) {
  return !is_leaf(op) && op.kind < OpKind::map;
}

/// Every operation that a tape can hold. Tests walk it, so that none goes unchecked.
std::span<const Op* const> op_table();

/// Enters operations in the table when the library is loaded.
struct Registration {
  Registration(std::initializer_list<const Op*> ops);
};

}  // namespace detail

}  // namespace switchback
