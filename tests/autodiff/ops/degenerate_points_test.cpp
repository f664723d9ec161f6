// Singular matrices, ties, zero lengths and extreme sizes. The right values are from calculus.
#include "support/tensors.hpp"

using namespace support;

namespace {

using X = const Tensor&;

}  // namespace

BOOST_AUTO_TEST_SUITE(degenerate_points)

BOOST_AUTO_TEST_CASE(cholesky_refuses_singular_matrices) {
  sb::Random random(1);
  for (int k = 1; k < 100; ++k) {
    BOOST_CHECK_THROW(static_cast<void>(cholesky(sb::broadcast(1.0 * k, {2, 2}))), sb::DomainError);
    const Tensor B = round(10 * random.normal({4, 3}));
    BOOST_CHECK_THROW(static_cast<void>(cholesky(matmul(B, transpose(B)))), sb::DomainError);
  }
}

BOOST_AUTO_TEST_CASE(cholesky_accepts_a_kernel_with_a_small_jitter) {
  const Tensor t = sb::Random(1).normal({300, 1});
  const Tensor K = exp(-square(t - transpose(t))) + 1e-10 * sb::eye(300);
  const Tensor L = cholesky(K);
  BOOST_TEST(amax(abs(matmul(L, transpose(L)) - K)).item() < 1e-13);
}

BOOST_AUTO_TEST_CASE(squares_of_lengths_curve_at_zero) {
  const auto hessian = [](Tensor (*f)(X)) { return sb::hessian(f, Array{1, 1}); };
  const Array twice{{2, 0}, {0, 2}};
  BOOST_TEST(near(hessian([](X x) { return square(norm(x - 1)); }), twice));
  BOOST_TEST(near(hessian([](X x) { return pow(norm(x - 1), sb::Scalar(2)); }), twice));
  BOOST_TEST(near(hessian([](X x) { return sum(square(abs(x - 1))); }), twice));
  BOOST_TEST(near(hessian([](X x) { return square(hypot(x[0] - 1, x[1] - 1)); }), twice));
  BOOST_TEST(near(hessian([](X x) { return square(stddev(x)); }), Array{{0.5, -0.5}, {-0.5, 0.5}}));
  const auto times_itself = [](X x) {
    const Tensor n = norm(x - 1);
    return n * n;
  };
  BOOST_TEST(near(hessian(times_itself), twice));
}

BOOST_AUTO_TEST_CASE(a_pullback_may_square_a_length_from_an_earlier_segment) {
  const auto f = [](X x) {
    Tensor y = x;
    Tensor total = 0.0;
    for (int i = 0; i < 14000; ++i) {
      y = abs(y);
      total += atan(y);
    }
    return total;
  };
  for (const double x : {1.0, 2.0}) {
    BOOST_TEST(near(sb::grad(f, Tensor(x)), 14000 / (1 + x * x), 1e-10));
  }
}

BOOST_AUTO_TEST_CASE(float32_gather_sums_many_adjoints_accurately) {
  const Tensor rows = sb::broadcast(std::int64_t{0}, {1'000'000});
  const Tensor x = sb::cast<float>(Tensor(Array{1, 2}));
  const Tensor slopes = sb::grad([&](X at) { return mean(at[rows]); }, x);
  BOOST_TEST(near(sb::cast<double>(slopes), Array{1, 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(smooth_functions_of_sort_keep_their_hessian_at_ties) {
  const auto squares = [](X v) { return sum(square(sort(v))); };
  BOOST_TEST(near(sb::hessian(squares, Array{1, 1}), Array{{2, 0}, {0, 2}}));
  BOOST_TEST(near(sb::grad([](X v) { return sort(v)[0]; }, Array{1, 1}), Array{0.5, 0.5}));
}

BOOST_AUTO_TEST_CASE(an_infinite_norm_keeps_its_direction) {
  const auto length = [](X v) { return norm(v); };
  BOOST_TEST(near(sb::grad(length, Array{1.2e308, -1.6e308}), Array{0.6, -0.8}));
  BOOST_TEST(near(sb::grad(length, Array{-HUGE_VAL, 1e308}), Array{-1, 0}));
  BOOST_TEST(std::isinf(length(Array{HUGE_VAL, 1}).item()));
  BOOST_TEST(std::isnan(length(Array{HUGE_VAL, std::nan("")}).item()));
}

BOOST_AUTO_TEST_CASE(only_a_singular_value_lost_to_rounding_has_no_slope) {
  const auto total = [](X m) { return sum(singular_values(m)); };
  BOOST_TEST(near(sb::grad(total, Array{{1, 2}, {2, 4}}), Array{{0.2, 0.4}, {0.4, 0.8}}));
  BOOST_TEST(near(sb::grad(total, Array{{1, 0}, {0, 1e-20}}), Array{{1, 0}, {0, 1}}));
}

BOOST_AUTO_TEST_CASE(the_unread_triangle_is_not_selected) {
  const auto f = [](X m) {
    return sum(solve_triangular(sqrt(m), Array{1, 2}, sb::Triangle::lower));
  };
  BOOST_TEST(near(sb::grad(f, Array{{1, 0}, {1, 1}}), Array{{0, 0}, {-0.5, -0.5}}));
}

BOOST_AUTO_TEST_SUITE_END()
