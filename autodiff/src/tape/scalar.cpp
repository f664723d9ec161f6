// Scalars out of tensors and back in.
#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/tape/scalar.hpp>

#include "ops/internal.hpp"
#include "tape/evaluate.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace {

using detail::ScalarAccess;
using detail::Tape;

/// Fills `scalars` with the elements of `tensor` from `first` on.
void read_scalars(const Tensor& tensor, std::size_t first, std::span<Scalar> scalars) {
  detail::Node& node = detail::node_of(tensor);
  detail::require_own_thread(node, "reading a Scalar");
  const void* elements = detail::evaluate(node);
  std::uint64_t id = 0;
  if (node.level != 0) {
    Tape& tape = Tape::of_this_thread();
    id =
        tape.scalars().record({tensor, first, scalars.size(), 0, node.level, tape.next_sequence()});
  }
  with_element_type(node.dtype, [&]<class T>(T) {
    for (std::size_t i = 0; i < scalars.size(); ++i) {
      const auto value = static_cast<double>(static_cast<const T*>(elements)[first + i]);
      scalars[i] = ScalarAccess::make(value, id == 0 ? 0 : id + i);
    }
  });
  if (detail::Observer* observer = id == 0 ? nullptr : Tape::of_this_thread().observer()) {
    for (const Scalar scalar : scalars) {
      observer->forward({"indexing", nullptr, scalar, {tensor}});
    }
  }
}

Tensor from_scalars(std::span<const Scalar> scalars, Shape shape) {
  Tape& tape = Tape::of_this_thread();
  std::uint32_t level = 0;
  Tensor values = Tensor::generate<double>(std::move(shape), [&](std::span<double> elements) {
    for (std::size_t i = 0; i < scalars.size(); ++i) {
      elements[i] = ScalarAccess::value(scalars[i]);
      level = detail::outer_level(level, tape.scalars().place(scalars[i]).level);
    }
  });
  if (level == 0) {
    return values;
  }
  return tape.append({.results = {values}, .scalars = {scalars.begin(), scalars.end()}}, level)[0];
}

}  // namespace

Scalar detail::apply_to_scalars(const Op& op, Scalar a, Scalar b, Scalar c) {
  if ((ScalarAccess::id(a) | ScalarAccess::id(b) | ScalarAccess::id(c)) == 0) {
    return op.scalar->value({a, b, c});
  }
  Tape& tape = Tape::of_this_thread();
  const Scalar result = tape.scalars().record(op, {a, b, c}, tape.next_sequence());
  if (Observer* observer = tape.observer()) [[unlikely]] {
    observer->forward(link_of(op, result, std::array{a, b, c}));
  }
  return result;
}

Scalar Scalar::only_element(const Tensor& tensor) {
  if (tensor.size() != 1) {
    throw Error(
        fmt::format("a Scalar is one number, but the tensor has the shape {}. Reduce it with sum, "
                    "or read an element with t(i).",
                    to_string(tensor.shape())));
  }
  Scalar scalar;
  read_scalars(tensor, 0, {&scalar, 1});
  return scalar;
}

void Scalar::require_constant() const {
  if (Tape::of_this_thread().scalars().place(*this).level != 0) {
    detail::refuse_to_read("item", "Scalar");
  }
}

Scalar Tensor::element(std::span<const std::int64_t> indices) const {
  const Shape& extents = shape();
  if (indices.size() != extents.size()) {
    throw Error(
        fmt::format("an element of the shape {} takes {} indices, not {}. Use t[i] for a row.",
                    to_string(extents), extents.size(), indices.size()));
  }
  std::size_t position = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    position = position * extents[axis] + detail::resolve_index(indices[axis], extents, axis);
  }
  Scalar scalar;
  read_scalars(*this, position, {&scalar, 1});
  return scalar;
}

Tensor Tensor::from_scalar(Scalar scalar) {
  return from_scalars({&scalar, 1}, {});
}

Tensor stack(std::span<const Scalar> scalars) {
  return from_scalars(scalars, {scalars.size()});
}

std::vector<Scalar> scalars(const Tensor& tensor) {
  std::vector<Scalar> elements(tensor.size());
  read_scalars(tensor, 0, elements);
  return elements;
}

}  // namespace switchback
