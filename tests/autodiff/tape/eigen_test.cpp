#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <switchback/eigen.hpp>

#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;
using Matrix = Eigen::MatrixX<Scalar>;
using Column = Eigen::VectorX<Scalar>;

BOOST_AUTO_TEST_SUITE(eigen)

BOOST_AUTO_TEST_CASE(a_determinant_has_the_cofactors_as_its_gradient) {
  const auto determinant = [](const Tensor& a) { return to_eigen(a).determinant(); };
  BOOST_TEST(near(sb::grad(determinant, Array{{1, 2}, {3, 4}}), Array{{4, -3}, {-2, 1}}));
}

BOOST_AUTO_TEST_CASE(a_zero_on_the_right_hand_side_keeps_its_slope) {
  // The sum of inverse(A) b, where inverse(A) = {{3, -2}, {-2, 4}} / 8.
  const Matrix a = to_eigen(Tensor(Array{{4, 2}, {2, 3}}));
  const auto by_lu = [&](const Tensor& b) { return a.lu().solve(Column(to_eigen(b))).sum(); };
  const auto by_llt = [&](const Tensor& b) { return a.llt().solve(Column(to_eigen(b))).sum(); };
  BOOST_TEST(near(sb::grad(by_lu, Array{0, 0}), Array{0.125, 0.25}));
  BOOST_TEST(near(sb::grad(by_llt, Array{0, 0}), Array{0.125, 0.25}));
}

BOOST_AUTO_TEST_CASE(products_and_array_functions_agree_with_tensors) {
  const Tensor x = sb::Random(1).normal({23, 19});
  const auto in_eigen = [](const Tensor& a) {
    const Matrix m = 0.1 * to_eigen(a);
    const Matrix gram = (m * m.transpose()).array().exp() + 2.0;
    return sum(sin(sb::from_eigen(gram * m))) + m.norm();
  };
  const auto in_tensors = [](const Tensor& a) {
    const Tensor m = 0.1 * a;
    return sum(sin(matmul(exp(matmul(m, transpose(m))) + 2, m))) + sqrt(sum(square(m)));
  };
  BOOST_TEST(near(sb::grad(in_eigen, x), sb::grad(in_tensors, x), 1e-12, 1));
}

BOOST_AUTO_TEST_CASE(matrices_of_doubles_mix_in) {
  const Eigen::MatrixXd data{{1, 2}, {3, 4}, {5, 6}};
  const Eigen::VectorXd targets{{1, 1, 1}};
  const auto loss = [&](const Tensor& w) {
    return (data.cast<Scalar>() * Column(to_eigen(w)) - targets).squaredNorm();
  };
  BOOST_TEST(same(sb::grad(loss, Array{0, 0}), Array{-18, -24}));
  BOOST_TEST(same(sb::hessian(loss, Array{0, 0}), Array{{70, 88}, {88, 112}}));
}

BOOST_AUTO_TEST_CASE(conversions_keep_the_order_and_refuse_more_axes) {
  const Tensor x = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(to_eigen(x)(1, 0) == 4);
  BOOST_TEST(same(sb::from_eigen(to_eigen(x)), x));
  BOOST_TEST(same(sb::from_eigen(to_eigen(x).col(1)), Array{2, 5}));
  BOOST_TEST(refuses([&] { return to_eigen(expand_dims(x, 0)); }, {"to_eigen", "(1, 2, 3)"}));
}

BOOST_AUTO_TEST_SUITE_END()
