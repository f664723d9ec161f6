// Determinants, and their first two derivatives in forms that hold at singular matrices.
#include <vector>

#include "kernels/linalg/kernels.hpp"
#include "kernels/linalg/lu.hpp"

namespace switchback::detail {
namespace {

using enum Read;

/// A product whose partial products neither overflow nor underflow.
class Product {
 public:
  void multiply(double factor) {
    int exponent = 0;
    fraction_ *= std::frexp(factor, &exponent);
    exponent_ += exponent;
    fraction_ = std::frexp(fraction_, &exponent);
    exponent_ += exponent;
  }

  [[nodiscard]] double times(const Product& other) const {
    return std::ldexp(fraction_ * other.fraction_, exponent_ + other.exponent_);
  }

  [[nodiscard]] double value() const { return std::ldexp(fraction_, exponent_); }

 private:
  double fraction_ = 1;
  int exponent_ = 0;
};

/// For each factor, the product of the others.
template <class T>
std::vector<T> products_of_others(const std::vector<T>& factors) {
  std::vector<Product> before(factors.size());
  for (std::size_t i = 1; i < factors.size(); ++i) {
    before[i] = before[i - 1];
    before[i].multiply(factors[i - 1]);
  }
  std::vector<T> products(factors.size());
  Product after;
  for (std::size_t i = factors.size(); i-- > 0;) {
    products[i] = static_cast<T>(before[i].times(after));
    after.multiply(factors[i]);
  }
  return products;
}

/// A = U diag(s) V'. In these bases the derivatives of det are products of the s, with no division.
template <class T>
class SingularBases {
 public:
  SingularBases(std::span<const T> matrix, std::size_t n)
      : n_(n), values_(n), left_(n * n), right_transposed_(n * n) {
    std::vector<T> copy(matrix.begin(), matrix.end());
    if (!all_finite(matrix) || !Lapack<T>::svd(copy.data(), n, n, values_.data(), left_.data(),
                                               right_transposed_.data())) {
      fill_with_nan(std::span(left_));
    }
  }

  [[nodiscard]] const std::vector<T>& values() const { return values_; }

  /// U' W V
  [[nodiscard]] std::vector<T> enter(const T* W) const {
    const std::vector<T> half = product(left_.data(), transposed, W, plain);
    return product(half.data(), plain, right_transposed_.data(), transposed);
  }

  /// det(U) det(V) U M V'
  void leave(const std::vector<T>& M, std::span<T> result) const {
    const std::vector<T> half = product(left_.data(), plain, M.data(), plain);
    const std::vector<T> whole = product(half.data(), plain, right_transposed_.data(), plain);
    const T sign = det_sign(left_) * det_sign(right_transposed_);
    std::ranges::transform(whole, result.begin(), [=](T x) { return sign * x; });
  }

 private:
  [[nodiscard]] std::vector<T> product(const T* A, Read read_a, const T* B, Read read_b) const {
    std::vector<T> result(n_ * n_);
    Lapack<T>::add_product({result.data(), n_}, 1, {A, n_}, read_a, {B, n_}, read_b, {n_, n_, n_});
    return result;
  }

  [[nodiscard]] T det_sign(const std::vector<T>& matrix) const {
    std::vector<T> packed((n_ + 1) * n_);
    LuFactors<T>::factor(matrix, n_, packed);
    return LuFactors<T>(packed.data(), n_).det_sign();
  }

  std::size_t n_;
  std::vector<T> values_;
  std::vector<T> left_;
  std::vector<T> right_transposed_;
};

template <class T>
LuFactors<T> factors_of(const Item<T>& item) {
  return {item.operands[1].data(), item.rows};
}

template <class T>
T determinant_of(const Item<T>& item) {
  const LuFactors<T> factors = factors_of(item);
  Product product;
  for (std::size_t i = 0; i < item.rows; ++i) {
    product.multiply(std::abs(factors.pivot(i)));
  }
  return factors.det_sign() * static_cast<T>(product.value());
}

template <class T>
void det(const Item<T>& item) {
  item.result[0] = determinant_of(item);
}

template <class T>
void det_sign(const Item<T>& item) {
  item.result[0] = factors_of(item).det_sign();
}

template <class T>
void log_abs_det(const Item<T>& item) {
  double total = 0;
  for (std::size_t i = 0; i < item.rows; ++i) {
    total += std::log(std::abs(static_cast<double>(factors_of(item).pivot(i))));
  }
  item.result[0] = static_cast<T>(total);
}

/// det(A) inv(A)'. A tiny pivot does no harm, since its error cancels between the two. Fails if
/// either is out of range.
template <class T>
bool cofactors_from_inverse(const Item<T>& item) {
  const T determinant = determinant_of(item);
  if (!std::isnormal(determinant)) {
    return false;
  }
  const Block<T> C{item.result.data(), item.rows};
  std::ranges::fill(item.result, 0);
  for (std::size_t i = 0; i < item.rows; ++i) {
    C(i, i) = 1;
  }
  factors_of(item).solve(C, item.rows, transposed);
  std::ranges::for_each(item.result, [=](T& x) { x *= determinant; });
  return all_finite(item.result);
}

template <class T>
void cofactors(const Item<T>& item) {
  if (cofactors_from_inverse(item)) {
    return;
  }
  const std::size_t n = item.rows;
  const SingularBases<T> bases(item.operands[0], n);
  const std::vector<T> products = products_of_others(bases.values());
  std::vector<T> diagonal(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    diagonal[i * n + i] = products[i];
  }
  bases.leave(diagonal, item.result);
}

/// At diag(s), the second-order part of det is the sum over i < j of p (Wii Wjj - Wij Wji), where p
/// is the product of all s but those two.
template <class T>
void cofactor_tangent(const Item<T>& item) {
  const std::size_t n = item.rows;
  const SingularBases<T> bases(item.operands[0], n);
  const std::vector<T> W = bases.enter(item.operands[1].data());
  std::vector<T> tangent(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    std::vector<T> values = bases.values();
    values[i] = 1;
    const std::vector<T> p = products_of_others(values);
    for (std::size_t j = 0; j < n; ++j) {
      if (j != i) {
        tangent[i * n + i] += p[j] * W[j * n + j];
        tangent[i * n + j] = -p[j] * W[j * n + i];
      }
    }
  }
  bases.leave(tangent, item.result);
}

}  // namespace

Kernel find_det(DType dtype, const Geometry& /*geometry*/) {
  return batched<det, det>(dtype);
}

Kernel find_det_sign(DType dtype, const Geometry& /*geometry*/) {
  return batched<det_sign, det_sign>(dtype);
}

Kernel find_log_abs_det(DType dtype, const Geometry& /*geometry*/) {
  return batched<log_abs_det, log_abs_det>(dtype);
}

Kernel find_cofactors(DType dtype, const Geometry& /*geometry*/) {
  return batched<cofactors, cofactors>(dtype);
}

Kernel find_cofactor_tangent(DType dtype, const Geometry& /*geometry*/) {
  return batched<cofactor_tangent, cofactor_tangent>(dtype);
}

}  // namespace switchback::detail
