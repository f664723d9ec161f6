// Factors of several panels, whose products run on threads.
#include "support/tensors.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

/// A well-conditioned lower triangle.
Tensor known_factor(std::size_t n) {
  return tril(sb::Random(n).normal({n, n}), -1) / n + diag(1 + sb::Random(1).uniform({n}));
}

Tensor log_determinant(const Tensor& A) {
  return 2 * sum(log(diagonal(cholesky(A))));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(large_cholesky)

BOOST_AUTO_TEST_CASE(the_factor_and_two_derivatives_are_right_at_any_size) {
  for (const std::size_t n : {48, 49, 97, 301}) {
    const Tensor L = known_factor(n);
    const Tensor A = matmul(L, transpose(L));
    const Tensor inverse = inv(A);
    BOOST_TEST_CONTEXT("size " << n) {
      BOOST_TEST(near(cholesky(A), L, 1e-13, 1));
      BOOST_TEST(near(cholesky(sb::cast<float>(A)), L, 1e-5, 1));
      BOOST_TEST(near(sb::grad(log_determinant, A), inverse, 1e-13, 1));
      BOOST_TEST(
          near(sb::hvp(log_determinant, A, sb::eye(n)), -matmul(inverse, inverse), 1e-13, 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_pivot_that_fails_in_a_later_panel_is_named) {
  const Tensor A = diag(where(sb::arange(200) == 130, -1.0, 1.0));
  BOOST_TEST(refuses([&] { return cholesky(A); }, {"first 131 by 131"}));
}

BOOST_AUTO_TEST_CASE(any_number_of_threads_gives_the_same_bits) {
  const Tensor L = known_factor(401);
  const Tensor A = matmul(L, transpose(L));
  const auto gradient = [&] { return sb::grad(log_determinant, A); };
  BOOST_TEST(same(on_threads(1, gradient), on_threads(3, gradient)));
}

BOOST_AUTO_TEST_SUITE_END()
