// Makes Scalar an element of Eigen's matrices. It needs Eigen 3.4 or later, so no other header of
// ours includes it.
#pragma once

#include <Eigen/Core>
#include <switchback/autodiff.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's
namespace Eigen {

template <>
struct NumTraits<switchback::Scalar> : GenericNumTraits<switchback::Scalar> {
  static constexpr int RequireInitialization = 1;
  static constexpr int ReadCost = 2;
  static constexpr int AddCost = 8;
  static constexpr int MulCost = 8;

  static switchback::Scalar dummy_precision() { return NumTraits<double>::dummy_precision(); }
  static int digits10() { return NumTraits<double>::digits10(); }
};

template <class Operation>
struct ScalarBinaryOpTraits<switchback::Scalar, double, Operation> {
  using ReturnType = switchback::Scalar;
};

template <class Operation>
struct ScalarBinaryOpTraits<double, switchback::Scalar, Operation> {
  using ReturnType = switchback::Scalar;
};

// Triangular solvers skip a zero on the right-hand side, which would drop its slope. Eigen 3.4 asks
// the function below, and Eigen 5 the class.

template <>
inline bool numext::not_equal_strict(const switchback::Scalar& x, const switchback::Scalar& y) {
  return x != y ||
         switchback::detail::ScalarAccess::id(x) != switchback::detail::ScalarAccess::id(y);
}

namespace internal {

template <class T>
struct is_identically_zero_impl;

template <>
struct is_identically_zero_impl<switchback::Scalar> {
  static bool run(switchback::Scalar x) {
    return !numext::not_equal_strict(x, switchback::Scalar());
  }
};

}  // namespace internal

}  // namespace Eigen
// NOLINTEND(readability-identifier-naming)

namespace switchback {

/// The elements of a vector, as one column, or of a matrix.
inline Eigen::MatrixX<Scalar> to_eigen(const Tensor& tensor) {
  if (tensor.dimension() > 2) {
    throw Error(fmt::format("to_eigen: the shape {} has more than two axes. Reshape it first.",
                            tensor.shape()));
  }
  using RowMajor = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto extent = [&](std::size_t axis) {
    return static_cast<Eigen::Index>(axis < tensor.dimension() ? tensor.shape()[axis] : 1);
  };
  const std::vector<Scalar> elements = scalars(tensor);
  return Eigen::Map<const RowMajor>(elements.data(), extent(0), extent(1));
}

/// A float64 tensor, with one axis if the type is that of a vector, else with two.
template <class Derived>
Tensor from_eigen(const Eigen::DenseBase<Derived>& expression) {
  const auto& matrix = expression.eval();
  std::vector<Scalar> elements;
  elements.reserve(static_cast<std::size_t>(matrix.size()));
  for (const Scalar element : matrix.template reshaped<Eigen::RowMajor>()) {
    elements.push_back(element);
  }
  const Tensor flat = stack(elements);
  return Derived::IsVectorAtCompileTime ? flat : reshape(flat, {matrix.rows(), matrix.cols()});
}

/// An objective at a matrix of numbers receives the same matrix of Scalars.
template <std::floating_point T, int... Form>
struct Argument<Eigen::Matrix<T, Form...>> {
  using Seen = Eigen::Matrix<Scalar, Form...>;
  using Result = Eigen::Matrix<T, Form...>;
  using Value = double;

  static std::vector<Tensor> blocks(const Result& point) { return {detail::plain_tensor(point)}; }
  static Seen seen(const Result& /*like*/, const std::vector<Tensor>& blocks) {
    return to_eigen(blocks[0]);
  }
  static Result result(Result like, const std::vector<Tensor>& blocks) {
    detail::write_elements(blocks[0].array().storage(), like);
    return like;
  }
  static double value(const Tensor& value) { return value.item(); }
  static std::string name(const Result& /*like*/, std::size_t /*block*/) { return "x"; }
};

}  // namespace switchback
