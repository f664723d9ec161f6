// Eigenvalues and singular values.
#include "autodiff/ops/op_examples.hpp"
#include "support/derivatives.hpp"
#include "support/matrices.hpp"

using namespace support;

namespace {

const OpExample values = [](const Params& p) { return eigvalsh(example_matrix(p)); };
const OpExample vectors = [](const Params& p) { return eigh(example_matrix(p)).vectors; };
const OpExample singular = [](const Params& p) {
  return singular_values(matmul(example_matrix(p), p["a"] / 4 + sb::eye(3, 11, 0, p["a"].dtype())));
};

const AddOpExamples examples{{"eigh", values},
                             {"eigenvalues", values},
                             {"eigenvectors", vectors},
                             {"undefined_slope", derivative_of(values)},
                             {"undefined_slope_if_used", vectors},
                             {"svd", singular},
                             {"singular_values", singular},
                             {"left_singular_vectors", derivative_of(singular)},
                             {"right_singular_vectors", derivative_of(singular)}};

/// A symmetric orthogonal matrix.
Tensor reflection(std::size_t n) {
  const Tensor u = sb::Random(3).normal({n});
  return sb::eye(n) - 2 * outer(u, u) / dot(u, u);
}

Tensor with_eigenvalues(const Tensor& spectrum) {
  const Tensor Q = reflection(spectrum.size());
  return matmul(Q * spectrum, Q);
}

Tensor sum_of_squared_eigenvalues(const Tensor& A) {
  return sum(square(eigvalsh(A)));
}

Tensor nuclear_norm(const Tensor& A) {
  return sum(singular_values(A));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(eigenvalues)

BOOST_AUTO_TEST_CASE(a_known_system_comes_back_in_order) {
  const double r = std::sqrt(0.5);
  BOOST_TEST(near(sb::eigh(Array{{2, 1}, {1, 2}}).vectors, Array{{r, r}, {-r, r}}));
  for (const std::size_t n : {1, 4, 60}) {
    const Tensor spectrum = xt::arange<double>(static_cast<double>(n)) - 2;
    const Tensor A = with_eigenvalues(spectrum);
    BOOST_TEST(near(eigh(A).values, spectrum, 1e-12, 1));
    BOOST_TEST(near(eigvalsh(cast<float>(A)), spectrum, 1e-4, 1));
    BOOST_TEST(near(abs(eigh(A).vectors), abs(reflection(n)), 1e-11, 1));
  }
}

BOOST_AUTO_TEST_CASE(every_element_of_a_plain_matrix_has_its_slope) {
  const Tensor A = positive_definite({2, 3, 3}) + sb::diag(Array{-3, -1, 1});
  const auto eigenvectors = [](const Tensor& x) { return eigh(x).vectors; };
  BOOST_TEST(has_right_slopes(sb::eigvalsh, A));
  BOOST_TEST(has_right_slopes(eigenvectors, A));
  BOOST_TEST(has_right_slopes(eigenvectors, Array{{2, 1}, {1, 2}}));
}

BOOST_AUTO_TEST_CASE(functions_of_repeated_eigenvalues_keep_their_gradient) {
  for (const Tensor& A : {sb::eye(3), sb::zeros({3, 3}), with_eigenvalues(Array{2, 2, 5}),
                          with_eigenvalues(Array{0, 0, 1})}) {
    BOOST_TEST(near(sb::grad(sum_of_squared_eigenvalues, A), 2 * A, 1e-13, 1));
    BOOST_TEST(near(sb::jvp(sum_of_squared_eigenvalues, A, A), 2 * sum(A * A), 1e-13, 1));
    BOOST_TEST(near(sb::grad([](const Tensor& x) { return sum(eigh(x).values); }, A), sb::eye(3),
                    1e-13, 1));
  }
}

BOOST_AUTO_TEST_CASE(ties_share_equally_but_tiny_values_are_not_ties) {
  const auto largest = [](const Tensor& A) { return eigvalsh(A)[-1]; };
  BOOST_TEST(near(sb::grad(largest, with_eigenvalues(Array{1, 4, 4})),
                  with_eigenvalues(Array{0, 0.5, 0.5}), 1e-13, 1));
  const auto log_volume = [](const Tensor& A) { return sum(log(eigvalsh(A))); };
  BOOST_TEST(
      near(sb::grad(log_volume, sb::diag(Array{1e-20, 1e-18, 1})), sb::diag(Array{1e20, 1e18, 1})));
}

BOOST_AUTO_TEST_CASE(a_simple_eigenvector_keeps_its_slope_beside_repeated_ones) {
  const auto leading = [](const Tensor& x) {
    return sum(sin(view(eigh(x).vectors, xt::all(), 2)));
  };
  const Tensor A = with_eigenvalues(Array{1, 1, 4});
  BOOST_TEST((sb::check_gradient(leading, A).verdict == sb::Verdict::pass));
  const Tensor v = dominant({3, 3});
  BOOST_TEST(near(sb::jvp(leading, A, v), sum(v * sb::grad(leading, A)), 1e-12, 1));
}

BOOST_AUTO_TEST_CASE(what_needs_the_vector_of_a_repeated_eigenvalue_is_nan) {
  const auto rebuilt = [](const Tensor& A) {
    const sb::Eigensystem system = eigh(A);
    return sum(sin(matmul(system.vectors * system.values, transpose(system.vectors))));
  };
  const Tensor v = dominant({3, 3});
  for (const Tensor& A : {sb::eye(3), sb::zeros({3, 3}), with_eigenvalues(Array{2, 2, 5}),
                          sb::diag(Array{0, 0, 1})}) {
    BOOST_TEST(is_all_nan(sb::grad(rebuilt, A)));
    BOOST_TEST(is_all_nan(sb::jvp(rebuilt, A, v)));
    BOOST_TEST(is_all_nan(sb::hvp(sum_of_squared_eigenvalues, A, v)));
  }
}

BOOST_AUTO_TEST_CASE(an_unsymmetric_matrix_is_refused) {
  const Array A{{1, 2}, {0, 1}};
  BOOST_TEST(rejects([&] { return sb::eigh(A); }, {"eigh", "not symmetric", "(0, 1) is 2"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(singular_value_decomposition)

BOOST_AUTO_TEST_CASE(known_values_come_back_with_right_slopes_in_any_shape) {
  for (const Shape& shape : {Shape{3, 3}, Shape{5, 3}, Shape{3, 5}}) {
    const Tensor middle = matmul(sb::eye(shape[0], 3) * Array{1, -3, 2}, sb::eye(3, shape[1]));
    const Tensor A = matmul(matmul(reflection(shape[0]), middle), reflection(shape[1]));
    const Tensor batch = sb::reshape(Array{1, 0.5}, {2, 1, 1}) * A;
    BOOST_TEST(near(singular_values(batch), Array{{3, 2, 1}, {1.5, 1, 0.5}}));
    BOOST_TEST(has_right_slopes(sb::singular_values, batch));
  }
}

BOOST_AUTO_TEST_CASE(repeated_and_zero_values_have_a_gradient_but_no_hessian) {
  const Tensor Q = reflection(3);
  const Tensor deficient = sb::diag(Array{2, -1, 0});
  BOOST_TEST(near(sb::grad(nuclear_norm, 2 * Q), Q, 1e-14, 1));
  BOOST_TEST(near(sb::grad(nuclear_norm, deficient), sb::diag(Array{1, -1, 0}), 1e-14, 1));
  BOOST_TEST(is_all_nan(sb::hvp(nuclear_norm, Q, dominant({3, 3}))));
  const auto squares = [](const Tensor& A) { return sum(square(singular_values(A))); };
  BOOST_TEST(is_all_nan(sb::hvp(squares, deficient, dominant({3, 3}))));
}

BOOST_AUTO_TEST_SUITE_END()
