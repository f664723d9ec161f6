#include <fmt/format.h>

#include <cstring>
#include <switchback/error.hpp>
#include <switchback/tape/tensor.hpp>

#include "engine/memory.hpp"
#include "ops/internal.hpp"
#include "tape/evaluate.hpp"
#include "tape/node_pool.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace {

using detail::Node;
using detail::node_of;
using detail::TensorAccess;

template <Element T>
Tensor single(T value) {
  Node* node = detail::new_node(dtype_of<T>, {}, 1);
  std::memcpy(node->number.data(), &value, sizeof(value));
  node->data.store(node->number.data(), std::memory_order_relaxed);
  return TensorAccess::adopt(node);
}

void require_count(std::size_t count, const Shape& shape) {
  if (count != element_count(shape)) {
    throw Error(fmt::format("borrow: {} elements do not make the shape {}, which holds {}.", count,
                            to_string(shape), element_count(shape)));
  }
}

void require_constant(const Node& node, std::string_view operation) {
  detail::require_own_thread(node, operation);
  if (node.level != 0) {
    detail::refuse_to_read(operation, "Tensor");
  }
}

double only_element(Node& node, std::string_view operation, std::string_view remedy) {
  if (node.size != 1) {
    throw Error(fmt::format("{} needs one element, but the shape is {}. {}", operation,
                            to_string(node.shape), remedy));
  }
  const void* element = detail::evaluate(node);
  return with_element_type(
      node.dtype, [&]<class T>(T) { return static_cast<double>(*static_cast<const T*>(element)); });
}

}  // namespace

Tensor Tensor::from_number(bool number) {
  return single(number);
}

Tensor Tensor::from_number(std::int64_t number) {
  return single(number);
}

Tensor Tensor::from_number(float number) {
  return single(number);
}

Tensor Tensor::from_number(double number) {
  return single(number);
}

Tensor Tensor::allocate(DType dtype, Shape shape, void*& elements) {
  Tensor tensor = TensorAccess::adopt(detail::new_node(dtype, shape, element_count(shape)));
  Node& node = *tensor.node_;
  if (node.bytes() <= node.number.size()) {
    elements = node.number.data();
  } else {
    std::shared_ptr<void> storage = detail::allocate_aligned(node.bytes());
    elements = storage.get();
    node.storage = std::move(storage);
  }
  node.data.store(elements, std::memory_order_relaxed);
  return tensor;
}

Tensor Tensor::adopt(DType dtype, Shape shape, std::shared_ptr<const void> elements) {
  Tensor tensor = TensorAccess::adopt(detail::new_node(dtype, shape, element_count(shape)));
  Node& node = *tensor.node_;
  // An empty array may have no address, but a computed node needs one.
  node.data.store(node.size == 0 ? node.number.data() : elements.get(), std::memory_order_relaxed);
  node.storage = std::move(elements);
  return tensor;
}

Tensor Tensor::borrow(std::span<const double> elements, Shape shape) {
  require_count(elements.size(), shape);
  return adopt(DType::float64, std::move(shape), {std::shared_ptr<void>(), elements.data()});
}

Tensor Tensor::borrow(std::span<const float> elements, Shape shape) {
  require_count(elements.size(), shape);
  return adopt(DType::float32, std::move(shape), {std::shared_ptr<void>(), elements.data()});
}

DType Tensor::dtype() const {
  return node_of(*this).dtype;
}

const Shape& Tensor::shape() const {
  return node_of(*this).shape;
}

std::size_t Tensor::shape(std::ptrdiff_t axis) const {
  return shape()[detail::resolve_axis("shape", axis, shape(), dimension())];
}

std::size_t Tensor::size() const {
  return node_of(*this).size;
}

double Tensor::item() const {
  require_constant(node_of(*this), "item");
  return only_element(node_of(*this), "item", "Use array() for all of them.");
}

Tensor::operator bool() const {
  detail::require_own_thread(node_of(*this), "a condition");
  return only_element(node_of(*this), "a condition",
                      "Use where to choose element by element, or reduce it first.") != 0;
}

const void* Tensor::read(DType dtype) const {
  Node& node = node_of(*this);
  require_constant(node, "array");
  if (dtype != node.dtype) {
    throw Error(fmt::format("elements: the tensor holds {}, not {}. Use array<T>() to convert.",
                            to_string(node.dtype), to_string(dtype)));
  }
  return detail::evaluate(node);
}

Tensor detach(Tensor tensor) {
  const Node& node = node_of(tensor);
  detail::require_own_thread(node, "detach");
  if (node.level == 0) {
    return tensor;
  }
  return detail::record(ops::detach, node.dtype, node.shape, {std::move(tensor)});
}

}  // namespace switchback
