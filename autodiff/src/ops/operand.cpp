// Type promotion and broadcasting, the same for every elementwise operation.
#include <fmt/format.h>

#include <cstring>
#include <functional>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/internal.hpp"
#include "ops/smooth_square.hpp"
#include "tape/scalar_rule.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

/// `operands` is a range of Operands, or of references to them.
DType common_type(Typing typing, const auto& operands) {
  DType of_tensors = DType::boolean;
  bool has_fraction = typing == Typing::floating;
  for (const Operand& operand : operands) {
    const DType dtype = node_of(operand.tensor).dtype;
    of_tensors = operand.is_number ? of_tensors : std::max(of_tensors, dtype);
    has_fraction = has_fraction || is_floating(dtype);
  }
  if (is_floating(of_tensors)) {
    return of_tensors;
  }
  return has_fraction ? DType::float64 : DType::int64;
}

/// Converts a number's node in place: nothing else has seen it yet.
void convert_number(Node& node, DType dtype) {
  with_element_type(node.dtype, [&]<class From>(From from) {
    std::memcpy(&from, node.number.data(), sizeof(from));
    with_element_type(dtype, [&]<class To>(To) {
      const auto to = static_cast<To>(from);
      std::memcpy(node.number.data(), &to, sizeof(to));
    });
  });
  node.dtype = dtype;
}

Tensor converted(Operand& operand, DType dtype) {
  Node& node = node_of(operand.tensor);
  if (node.dtype != dtype) {
    if (!operand.is_number || node.level != 0) {
      return cast(std::move(operand.tensor), dtype);
    }
    convert_number(node, dtype);
  }
  return std::move(operand.tensor);
}

[[noreturn]] void refuse_shapes(std::string_view operation, std::span<const Tensor> operands) {
  std::string shapes = to_string(operands[0].shape());
  for (std::size_t k = 1; k < operands.size(); ++k) {
    shapes += (k + 1 == operands.size() ? " and " : ", ") + to_string(operands[k].shape());
  }
  throw Error(
      fmt::format("{}: the shapes {} do not broadcast. Counting from the last axis, extents must "
                  "be equal or 1; expand_dims adds an axis.",
                  operation, shapes));
}

Tensor record_elementwise(const Op& op, DType dtype, OperandList&& operands) {
  const Shape* shape = &node_of(operands[0]).shape;
  std::optional<Shape> broadcast;
  for (std::size_t k = 1; k < op.arity; ++k) {
    const Shape& other = node_of(operands[k]).shape;
    if (shape->empty()) {
      shape = &other;
    } else if (!other.empty() && other != *shape) {
      broadcast = broadcast_shapes(*shape, other);
      if (!broadcast) {
        refuse_shapes(op.name, {operands.data(), op.arity});
      }
      shape = &*broadcast;
    }
  }
  Tensor result = record(op, dtype, *shape, std::move(operands));
  if (op.typing == Typing::predicate) {
    return cast<bool>(std::move(result));
  }
  return result;
}

template <class... Rest>
[[gnu::noinline]] Tensor promote_and_record(const Op& op, Rest&... operands) {
  const DType dtype = common_type(op.typing, std::array{std::cref(operands)...});
  return record_elementwise(op, dtype, {converted(operands, dtype)...});
}

/// Whether the operand needs no conversion to be combined with others of its type.
bool is_ready(const Op& op, const Node& operand) {
  return is_floating(operand.dtype) && op.typing != Typing::predicate;
}

/// Whether `other` fits an array `like` as it is, or as a number of its type.
bool fit_to(const Operand& like, Operand& other) {
  const Node& array = node_of(like.tensor);
  Node& node = node_of(other.tensor);
  if (node.dtype == array.dtype) {
    return node.shape.empty() || node.shape == array.shape;
  }
  const bool converts = other.is_number && !like.is_number && node.level == 0;
  if (converts) {
    convert_number(node, array.dtype);
  }
  return converts;
}

/// The usual case, in which the result is like one operand, takes a short cut.
Tensor record_pair(const Op& op, Operand& a, Operand& b) {
  const bool follows_b = a.is_number || (node_of(a.tensor).shape.empty() && !b.is_number);
  const Operand& like = follows_b ? b : a;
  const Node& array = node_of(like.tensor);
  if (is_ready(op, array) && fit_to(like, follows_b ? a : b)) {
    return record_like(op, array, std::move(a.tensor), std::move(b.tensor));
  }
  return promote_and_record(op, a, b);
}

bool is_two(const Operand& operand) {
  const Node& node = node_of(operand.tensor);
  if (!operand.is_number || node.level != 0 || node.elements() == nullptr) {
    return false;
  }
  return with_element_type(node.dtype, [&]<class T>(T) {
    return static_cast<double>(*static_cast<const T*>(node.elements())) == 2;
  });
}

bool squares(const Op& op, const Operand& a, const Operand& b) {
  return &op == &ops::multiply ? &node_of(a.tensor) == &node_of(b.tensor)
                               : &op == &ops::pow && is_two(b);
}

}  // namespace

Tensor apply_to_tensors(const Op& op, Operand x) {
  if (&op == &ops::square && is_length(x.tensor)) {
    return smooth_square(x.tensor);
  }
  if (const Node& node = node_of(x.tensor); is_ready(op, node)) {
    return record_like(op, node, std::move(x.tensor));
  }
  return promote_and_record(op, x);
}

Tensor apply_to_tensors(const Op& op, Operand a, Operand b) {
  if (squares(op, a, b) && is_length(a.tensor)) {
    return smooth_square(a.tensor);
  }
  return record_pair(op, a, b);
}

Tensor apply_to_tensors(const Op& op, Operand a, Operand b, Operand c) {
  return promote_and_record(op, a, b, c);
}

Scalar apply_to_scalars(const Op& op, Scalar a, Scalar b) {
  return op.scalar->apply(op, a, b);
}

void unify_operands(std::string_view operation, std::span<Operand> operands) {
  const DType dtype = common_type(Typing::floating, operands);
  std::optional<Shape> shape = Shape();
  for (Operand& operand : operands) {
    operand.tensor = converted(operand, dtype);
    shape = shape ? broadcast_shapes(*shape, operand.tensor.shape()) : std::nullopt;
  }
  if (!shape) {
    std::vector<Tensor> tensors(operands.size());
    std::ranges::transform(operands, tensors.begin(), &Operand::tensor);
    refuse_shapes(operation, tensors);
  }
}

Tensor select(Tensor condition, Operand a, Operand b) {
  const bool gives_bool = a.tensor.dtype() == DType::boolean && b.tensor.dtype() == DType::boolean;
  const DType dtype = common_type(ops::where.typing, std::array{std::cref(a), std::cref(b)});
  if (condition.dtype() != dtype) {
    // Through bool, so that a small number does not round to zero.
    condition = cast(cast<bool>(std::move(condition)), dtype);
  }
  Tensor result = record_elementwise(
      ops::where, dtype, {std::move(condition), converted(a, dtype), converted(b, dtype)});
  return cast(std::move(result), gives_bool ? DType::boolean : dtype);
}

Tensor number(DType dtype, double value) {
  Operand operand(value);
  return converted(operand, dtype);
}

}  // namespace switchback::detail
