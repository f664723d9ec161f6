// Factorizations, solves and determinants.
#include "autodiff/ops/op_examples.hpp"
#include "support/derivatives.hpp"
#include "support/matrices.hpp"

using namespace support;
using sb::Triangle;

namespace {

const OpExample factored = [](const Params& p) { return cholesky(example_matrix(p)); };
const OpExample solved = [](const Params& p) { return solve(example_matrix(p), p["a"]); };
const OpExample determinant = [](const Params& p) { return det(example_matrix(p) / 2); };

const AddOpExamples examples{
    {"cholesky", factored},
    {"cholesky_adjoint", derivative_of(factored)},
    {"cholesky_tangent", derivative_of(derivative_of(factored))},
    {"lower_product", derivative_of(derivative_of(factored))},
    {"lu", solved},
    {"solve", solved},
    {"solve_triangular",
     [](const Params& p) { return solve_triangular(example_matrix(p), p["a"], Triangle::upper); }},
    {"read_triangle",
     [](const Params& p) { return solve_triangular(example_matrix(p), p["a"], Triangle::lower); }},
    {"det", determinant},
    {"cofactors", derivative_of(determinant)},
    {"cofactor_tangent", derivative_of(derivative_of(determinant))},
    {"det_sign", [](const Params& p) { return slogdet(-example_matrix(p)).sign * p["a"]; }},
    {"log_abs_det", [](const Params& p) { return logdet(example_matrix(p)); }}};

Tensor det_of(const Tensor& A) {
  return det(A);
}

Tensor det_3_by_3(const Tensor& A) {
  Tensor total;
  for (int j = 0; j < 3; ++j) {
    const int k = (j + 1) % 3;
    const int l = (j + 2) % 3;
    total += A[0][j] * (A[1][k] * A[2][l] - A[1][l] * A[2][k]);
  }
  return total;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cholesky_factor)

BOOST_AUTO_TEST_CASE(the_factor_of_a_known_product_comes_back) {
  BOOST_TEST(near(sb::cholesky(Indices{{4, 2}, {2, 10}}), Array{{2, 0}, {1, 3}}));
  for (const std::size_t n : {1, 5, 70, 150}) {
    const Tensor L = tril(dominant({2, n, n}));
    BOOST_TEST(near(cholesky(matmul(L, turned(L))), L, 1e-13, 1));
    BOOST_TEST(near(cholesky(cast<float>(matmul(L, turned(L)))), L, 1e-5, 1));
  }
}

BOOST_AUTO_TEST_CASE(every_element_of_a_plain_matrix_has_its_slope) {
  BOOST_TEST(has_right_slopes(sb::cholesky, positive_definite({2, 3, 3})));
}

BOOST_AUTO_TEST_CASE(derivatives_hold_across_panels) {
  for (const std::size_t n : {47, 48, 49, 96, 150}) {
    // The factor of L L' is L, so that both sides are the same function of L.
    const auto plain = [](const Tensor& L) { return sum(sin(tril(L) + 1)); };
    const auto roundabout = [&](const Tensor& L) {
      return plain(cholesky(matmul(tril(L), turned(tril(L)))));
    };
    const Tensor L = dominant({2, n, n});
    const Tensor v = sb::Random(2).normal(L.shape());
    const auto third = [&](const auto& f) {
      return sb::grad([&](const Tensor& x) { return sum(v * sb::hvp(f, x, v)); }, L);
    };
    BOOST_TEST(near(sb::grad(roundabout, L), sb::grad(plain, L), 1e-11, 1));
    BOOST_TEST(near(sb::hvp(roundabout, L, v), sb::hvp(plain, L, v), 1e-10, 1));
    BOOST_TEST(near(third(roundabout), third(plain), 1e-9, 1));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_matrix_is_named) {
  const Array batch{{{1, 0}, {0, 1}}, {{1, 2}, {2, 1}}};
  BOOST_TEST(rejects([&] { return sb::cholesky(batch); },
                     {"cholesky", "(1", "positive definite", "2 by 2", "identity"}));
  BOOST_TEST(rejects([] { return cholesky(sb::zeros({1, 1})); }, {"positive definite"}));
  const Array one_triangle{{2, 0}, {1, 2}};
  BOOST_TEST(rejects([&] { return sb::cholesky(one_triangle); }, {"not symmetric", "(1, 0) is 1"}));
  const Array small_block{{1e-6, 0, 0}, {5e-7, 1e-6, 0}, {0, 0, 1e6}};
  BOOST_TEST(rejects([&] { return sb::cholesky(small_block); }, {"not symmetric"}));
  BOOST_TEST(refuses([] { return cholesky(sb::zeros({2, 3})); }, {"cholesky", "(2, 3)", "square"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(solving)

BOOST_AUTO_TEST_CASE(solutions_satisfy_their_systems_in_every_broadcast) {
  const std::vector<std::pair<Shape, Shape>> cases{{{4, 4}, {4, 3}},
                                                   {{4, 4}, {5, 4, 2}},
                                                   {{5, 4, 4}, {4, 1}},
                                                   {{2, 1, 4, 4}, {3, 4, 2}},
                                                   {{3, 1, 4, 4}, {2, 1, 5, 4, 1}},
                                                   {{90, 90}, {90, 70}}};
  for (const auto& [a_shape, b_shape] : cases) {
    const Tensor A = sb::Random(4).normal(a_shape);
    const Tensor T = dominant(a_shape);
    const Tensor b = sb::Random(5).normal(b_shape);
    const Tensor wanted = broadcast(b, matmul(A, b).shape());
    BOOST_TEST(near(matmul(A, solve(A, b)), wanted, 1e-10, 1));
    BOOST_TEST(near(matmul(tril(T), solve_triangular(T, b, Triangle::lower)), wanted, 1e-12, 1));
    BOOST_TEST(near(matmul(triu(T), solve_triangular(T, b, Triangle::upper)), wanted, 1e-12, 1));
    BOOST_TEST(near(matmul(inv(A), A), broadcast(sb::eye(A.shape(-1)), a_shape), 1e-10, 1));
  }
}

BOOST_AUTO_TEST_CASE(a_vector_stays_a_vector_and_the_wider_type_wins) {
  const Tensor A = Array{{0, 2}, {4, 0}};
  BOOST_TEST(near(solve(cast<float>(A), Array{2, 8}), Array{2, 1}));
  BOOST_TEST((solve(cast<float>(A), Array{2, 8}).dtype() == sb::DType::float64));
  BOOST_TEST(near(solve(broadcast(A, Shape{2, 2, 2}), Indices{2, 8}), Array{{2, 1}, {2, 1}}));
}

BOOST_AUTO_TEST_CASE(both_operands_have_right_slopes) {
  // Reversed columns, so that the pivots move.
  const Tensor A = view(dominant({2, 3, 3}), xt::all(), xt::all(), xt::range(2, -4, -1));
  for (const Shape& shape : {Shape{3}, Shape{3, 2}, Shape{2, 1, 3, 2}}) {
    const Tensor b = sb::Random(6).normal(shape);
    const auto right_side = [&](const Tensor& x) { return cast(b, x.dtype()) * mean(x); };
    BOOST_TEST(has_right_slopes([&](const Tensor& x) { return solve(x, right_side(x)); }, A));
    for (const Triangle part : {Triangle::lower, Triangle::upper}) {
      const auto function = [&](const Tensor& x) {
        return solve_triangular(x, right_side(x), part);
      };
      BOOST_TEST(has_right_slopes(function, dominant({2, 3, 3})));
    }
  }
  BOOST_TEST(has_right_slopes(sb::inv, A));
}

BOOST_AUTO_TEST_CASE(the_other_triangle_is_not_read) {
  const Array A{{2, not_a_number}, {1, 1}};
  const auto solution = [](const Tensor& x) {
    return solve_triangular(x, Array{2, 3}, Triangle::lower);
  };
  BOOST_TEST(near(solution(A), Array{1, 2}));
  BOOST_TEST(near(sb::vjp(solution, A, Array{0, 1}), Array{{0.5, 0}, {-1, -2}}));
}

BOOST_AUTO_TEST_CASE(a_singular_matrix_is_refused_but_a_badly_scaled_one_is_not) {
  const Array rounded{{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}};
  const Array exact{{1, 2}, {2, 4}};
  const Array zero_corner{{1, 0}, {2, 0}};
  const Array b{1, 1};
  BOOST_TEST(rejects([&] { return sb::inv(rounded); }, {"inv", "singular", "row 2"}));
  BOOST_TEST(rejects([&] { return sb::solve(exact, b); }, {"solve", "singular", "row 1"}));
  BOOST_TEST(rejects([&] { return sb::solve_triangular(zero_corner, b, Triangle::lower); },
                     {"solve_triangular", "(1, 1) is 0"}));
  BOOST_TEST(near(sb::solve(Array{{2e-100, 1e-100}, {1e100, 1e100}}, Array{3e-100, 2e100}), b));
  BOOST_TEST(refuses([&] { return sb::solve(rounded, b); }, {"solve", "(3, 3)", "3 elements"}));
  BOOST_TEST(refuses([] { return solve(dominant({2, 3, 3}), dominant({4, 3, 3})); }, {"equal"}));
}

BOOST_AUTO_TEST_CASE(rounding_does_not_hide_a_missing_rank) {
  sb::Random random(8);
  for (const sb::DType dtype : {sb::DType::float64, sb::DType::float32}) {
    for (const std::size_t n : {3, 10, 50, 200}) {
      const Tensor X = random.normal({n, n - 1}, dtype);
      const Tensor regular = random.normal({n, n}, dtype);
      BOOST_TEST(rejects([&] { return inv(matmul(X, transpose(X))); }, {"singular"}));
      BOOST_TEST(near(matmul(regular, inv(regular)), sb::eye(n), 0.02, 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_badly_conditioned_matrix_is_solved_while_digits_are_left) {
  const Tensor k = xt::arange<double>(10);
  const Tensor hilbert = 1 / (expand_dims(k, 1) + k + 1);
  BOOST_TEST(near(solve(hilbert, sum(hilbert, 1)), sb::ones({10}), 0.01));
}

BOOST_AUTO_TEST_CASE(factors_out_of_range_are_refused) {
  BOOST_TEST(rejects([] { return sb::inv(Array{{1e308, 1e308}, {-1e308, 1e308}}); }, {"range"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(determinants)

BOOST_AUTO_TEST_CASE(two_derivatives_match_the_polynomial_at_every_rank) {
  const std::vector<Array> matrices{{{0, 2, 1}, {3, -1, 4}, {1, 5, -2}},
                                    {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
                                    {{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}},
                                    {{0, 1, 2}, {0, 3, 1}, {0, 1, 1}},
                                    {{1, 2, 3}, {2, 4, 6}, {-1, -2, -3}},
                                    xt::zeros<double>({3, 3})};
  for (const Array& A : matrices) {
    BOOST_TEST(near(sb::det(A), det_3_by_3(A), 1e-13, 1));
    BOOST_TEST(near(sb::grad(det_of, A), sb::grad(det_3_by_3, A), 1e-13, 1));
    BOOST_TEST(near(sb::hessian(det_of, A), sb::hessian(det_3_by_3, A), 1e-13, 1));
  }
}

BOOST_AUTO_TEST_CASE(a_third_derivative_is_right_or_nan) {
  const Tensor v = sb::Random(1).normal({3, 3});
  const auto third = [&](const auto& f, const Tensor& A) {
    return sb::grad([&](const Tensor& x) { return sum(sin(v) * sb::hvp(f, x, v)); }, A);
  };
  const Tensor regular = dominant({3, 3});
  BOOST_TEST(near(third(det_of, regular), third(det_3_by_3, regular), 1e-12, 1));
  const Array singular{{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}};
  BOOST_TEST(is_all_nan(third(det_of, singular)));
}

BOOST_AUTO_TEST_CASE(batches_have_right_slopes) {
  const Tensor A = dominant({2, 3, 3}) / 2;
  BOOST_TEST(has_right_slopes(sb::det, A));
  BOOST_TEST(has_right_slopes(sb::logdet, A));
  BOOST_TEST(has_right_slopes([](const Tensor& x) { return slogdet(x).log_abs; }, -A));
}

BOOST_AUTO_TEST_CASE(partial_products_may_leave_the_range) {
  BOOST_TEST(near(det(sb::diag(Array{1e200, 1e200, 1e-200, 1e-200})), 1));
  BOOST_TEST(near(sb::grad(det_of, 1e-200 * sb::eye(2)), 1e-200 * sb::eye(2)));
  BOOST_TEST(near(sb::grad(det_of, 1e200 * sb::eye(2)), 1e200 * sb::eye(2)));
  BOOST_TEST(near(logdet(1e10 * sb::eye(100)), 1000 * std::log(10)));
}

BOOST_AUTO_TEST_CASE(logdet_is_the_log_of_det) {
  const Array batch{{{2, 0}, {0, 3}}, {{0, 2}, {3, 0}}, {{1, 2}, {2, 4}}};
  BOOST_TEST(near(sb::logdet(batch), Array{std::log(6), not_a_number, -inf}));
  BOOST_TEST(same(sb::slogdet(batch).sign, Array{1, -1, 0}));
  BOOST_TEST(near(sb::slogdet(batch).log_abs, Array{std::log(6), std::log(6), -inf}));
  const auto member = [&](int k) {
    return sb::grad([&](const Tensor& A) { return logdet(A)[k]; }, Tensor(batch));
  };
  BOOST_TEST(near(member(0), Array{{{0.5, 0}, {0, 1.0 / 3}}, {{0, 0}, {0, 0}}, {{0, 0}, {0, 0}}}));
  BOOST_TEST(is_all_nan(member(1)[1]));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(all_factorizations)

BOOST_AUTO_TEST_CASE(nan_and_inf_are_refused_or_passed_on) {
  for (const double bad : {not_a_number, inf, -inf}) {
    for (const Array& A : {Array{{1, bad}, {bad, 1}}, Array{{1, 0}, {0, bad}}}) {
      for (const auto function : {sb::cholesky, sb::inv, sb::eigvalsh, sb::singular_values}) {
        BOOST_TEST(rejects([&] { return function(A); }, {"must be finite"}));
      }
      BOOST_TEST(is_all_nan(sb::det(A)));
      BOOST_TEST(is_all_nan(sb::logdet(A)));
      BOOST_TEST(is_all_nan(sb::grad(det_of, A)));
    }
  }
}

BOOST_AUTO_TEST_CASE(empty_matrices_and_batches_work_at_second_order) {
  const std::vector<TensorFunction> functions{
      sb::cholesky,
      sb::inv,
      sb::det,
      sb::logdet,
      sb::trace,
      sb::eigvalsh,
      sb::singular_values,
      [](const Tensor& A) { return eigh(A).vectors; },
      [](const Tensor& A) { return solve(A, sb::ones({A.shape(-1)})); },
      [](const Tensor& A) { return solve_triangular(A, A, Triangle::lower); }};
  for (const Shape& shape : {Shape{0, 0}, Shape{2, 0, 0}, Shape{0, 3, 3}}) {
    const Tensor A = sb::zeros(shape);
    for (const TensorFunction& function : functions) {
      const auto objective = [&](const Tensor& x) { return sum(square(function(x))); };
      BOOST_TEST(same(sb::grad(objective, A), A));
      BOOST_TEST(same(sb::hvp(objective, A, A), A));
    }
  }
  BOOST_TEST(same(det(sb::zeros({2, 0, 0})), Array{1, 1}));
  BOOST_TEST(same(logdet(sb::zeros({0, 0})), 0));
  BOOST_TEST(same(singular_values(sb::zeros({2, 0, 3})), sb::zeros({2, 0})));
  const auto no_columns = [](const Tensor& A) { return sum(solve(A, sb::zeros({3, 0}))); };
  BOOST_TEST(same(sb::grad(no_columns, sb::eye(3)), sb::zeros({3, 3})));
}

BOOST_AUTO_TEST_CASE(a_matrix_past_the_limit_is_refused_before_it_is_computed) {
  const Tensor huge = broadcast(Tensor(1.0), Shape{100'000, 100'000});
  BOOST_TEST(refuses([&] { return cholesky(huge); }, {"too large"}));
  BOOST_TEST(refuses([&] { return singular_values(huge); }, {"too large"}));
}

BOOST_AUTO_TEST_SUITE_END()
