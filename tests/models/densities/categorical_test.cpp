#include <switchback/densities/categorical.hpp>

#include "support/tensors.hpp"

using namespace support;

BOOST_AUTO_TEST_SUITE(categorical)

BOOST_AUTO_TEST_CASE(each_label_picks_its_class) {
  const Tensor p = Array{{0.2, 0.3, 0.5}, {0.6, 0.4, 0}};
  BOOST_TEST(near(categorical_lpmf(Indices{2, 0}, p), log(Tensor(Array{0.5, 0.6}))));
  BOOST_TEST(near(categorical_lpmf(2, 10 * p), Array{std::log(0.5), -inf}));
  BOOST_TEST(near(categorical_logit_lpmf(sb::expand_dims(Array{0, 1}, 1), log(p) + 3),
                  log(Tensor(Array{{0.2, 0.6}, {0.3, 0.4}}))));
  BOOST_TEST(categorical_lpmf(Array{1}, cast<float>(p)).dtype() == sb::DType::float32);
  BOOST_TEST(categorical_lpmf(sb::broadcast(1, {0}), p[0]).size() == 0);
}

BOOST_AUTO_TEST_CASE(a_class_that_cannot_occur_does_not_spoil_the_gradient) {
  const auto likelihood = [](const Tensor& p) {
    return sum(categorical_lpmf(Indices{0, 0, 1}, p));
  };
  BOOST_TEST(near(sb::grad(likelihood, Array{0.5, 0.5, 0}), Array{1, -1, -3}));
}

BOOST_AUTO_TEST_CASE(two_orders_of_derivatives_match_finite_differences) {
  for (const auto density : {sb::categorical_lpmf, sb::categorical_logit_lpmf}) {
    const auto f = [&](const Tensor& p) { return sum(density(Indices{0, 2, 2}, p)); };
    const auto slopes = [&](const Tensor& p) { return sum(sin(sb::grad(f, p))); };
    BOOST_TEST((sb::check_gradient(f, Array{0.2, 0.3, 0.5}).verdict == sb::Verdict::pass));
    BOOST_TEST((sb::check_gradient(slopes, Array{0.2, 0.3, 0.5}).verdict == sb::Verdict::pass));
  }
}

BOOST_AUTO_TEST_CASE(bad_labels_parameters_and_shapes_are_told_apart) {
  const Tensor p = Array{0.5, 0.5};
  BOOST_TEST(same(categorical_lpmf(Array{-1, 2, 0.5, not_a_number}, p),
                  Array{-inf, -inf, -inf, not_a_number}));
  BOOST_TEST(same(sb::categorical_lpmf(0, Array{1.5, -0.5}), not_a_number));
  BOOST_TEST(refuses([] { return sb::categorical_lpmf(0, 1.0); }, {"categorical_lpmf", "classes"}));
  BOOST_TEST(refuses([&] { return categorical_logit_lpmf(Indices{0, 1, 0}, broadcast(p, {2, 2})); },
                     {"categorical_logit_lpmf", "broadcast"}));
}

BOOST_AUTO_TEST_SUITE_END()
