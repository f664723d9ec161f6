#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <switchback/dtype.hpp>
#include <switchback/shape.hpp>
#include <utility>

namespace xt {
template <class Derived>
class xexpression;
}

namespace switchback {

class Scalar;

namespace detail {

struct Node;
struct TensorAccess;
void retain(Node* node) noexcept;
void release(Node* node) noexcept;

template <class Derived>
void accept_expression(const xt::xexpression<Derived>&);

}  // namespace detail

template <class E>
concept XtensorExpression =
    requires(const std::remove_cvref_t<E>& expression) { detail::accept_expression(expression); };

/// An immutable array of any rank. Copies are cheap and share their elements.
///
/// Operations check shapes at once and compute later, when a value or a gradient is asked for.
class Tensor {
 public:
  /// The float64 number 0.
  Tensor() = default;

  template <Number T>
  Tensor(T number) : Tensor(from_number(static_cast<ElementFor<T>>(number))) {}

  template <std::same_as<Scalar> T>
  Tensor(T scalar);

  /// Copies an xtensor expression, or takes over an array that is moved in.
  template <XtensorExpression E>
  Tensor(E&& expression);  // NOLINT(bugprone-forwarding-reference-overload): it is constrained

  Tensor(const Tensor& other) noexcept : node_(other.node_) {
    if (node_ != nullptr) {
      detail::retain(node_);
    }
  }

  Tensor(Tensor&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}

  /// Not for temporaries: `t[0] = 1` would change nothing, since tensors are immutable.
  Tensor& operator=(Tensor other) & noexcept {
    std::swap(node_, other.node_);
    return *this;
  }

  Tensor& operator=(Tensor) && = delete;  // make a new tensor instead, with where or update

  ~Tensor() {
    if (node_ != nullptr) {
      detail::release(node_);
    }
  }

  /// A tensor whose elements, in row-major order, `fill` writes into a std::span<T>.
  template <Element T, std::invocable<std::span<T>> Fill>
  static Tensor generate(Shape shape, Fill&& fill) {
    void* elements = nullptr;
    Tensor tensor = allocate(dtype_of<T>, std::move(shape), elements);
    fill(std::span<T>(static_cast<T*>(elements), tensor.size()));
    return tensor;
  }

  /// Reads row-major `elements` where they are. They must not change or go away while this tensor,
  /// or one computed from it that has not been read yet, is in use.
  static Tensor borrow(std::span<const double> elements, Shape shape);
  static Tensor borrow(std::span<const float> elements, Shape shape);

  [[nodiscard]] DType dtype() const;
  [[nodiscard]] const Shape& shape() const;
  /// The extent of one axis. A negative axis counts from the end.
  [[nodiscard]] std::size_t shape(std::ptrdiff_t axis) const;
  /// The number of axes.
  [[nodiscard]] std::size_t dimension() const { return shape().size(); }
  [[nodiscard]] std::size_t size() const;

  /// The only element. Like `array` and `elements`, it throws if the value depends on a live
  /// recording, since a plain number would drop its gradient: see `detach`.
  [[nodiscard]] double item() const;

  /// A copy as an xt::xarray<T>.
  template <Number T = double>
  [[nodiscard]] auto array() const;

  /// The elements in row-major order, valid while this tensor is. T must match `dtype()`.
  template <Element T>
  [[nodiscard]] std::span<const T> elements() const& {
    return {static_cast<const T*>(read(dtype_of<T>)), size()};
  }

  template <Element T>
  void elements() const&& = delete;

  /// Whether the only element is nonzero. Always allowed, so `if (sum(x) > 0)` works anywhere.
  explicit operator bool() const;

  /// One row. A negative index counts from the end.
  template <std::integral Index>
  Tensor operator[](Index index) const {
    return row(to_index(index));
  }

  /// The rows that int64 `indices` of any shape name, or those where a bool vector is true.
  Tensor operator[](const Tensor& indices) const;

  /// One element, with an index for each axis. It takes constant time, forward and backward.
  template <std::integral... Indices>
  Scalar operator()(Indices... indices) const;

 private:
  friend struct detail::TensorAccess;

  template <std::integral Index>
  static std::int64_t to_index(Index index) {
    return std::in_range<std::int64_t>(+index) ? static_cast<std::int64_t>(index) : INT64_MAX;
  }

  static Tensor from_scalar(Scalar scalar);
  static Tensor from_number(bool number);
  static Tensor from_number(std::int64_t number);
  static Tensor from_number(float number);
  static Tensor from_number(double number);
  static Tensor allocate(DType dtype, Shape shape, void*& elements);
  static Tensor adopt(DType dtype, Shape shape, std::shared_ptr<const void> elements);

  [[nodiscard]] const void* read(DType dtype) const;
  [[nodiscard]] Scalar element(std::span<const std::int64_t> indices) const;
  [[nodiscard]] Tensor row(std::int64_t index) const;

  detail::Node* node_ = nullptr;
};

/// The same value as a constant: no gradient flows through it, and it may be read.
Tensor detach(Tensor tensor);

/// The elements in nested braces, with the middle of a large tensor left out. Always allowed.
/// `number_format` is what follows the colon in fmt's braces, such as ".3f".
std::string to_string(const Tensor& tensor, std::string_view number_format = "");

}  // namespace switchback
