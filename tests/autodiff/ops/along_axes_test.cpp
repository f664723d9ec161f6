// Scans, softmax, and the reductions that are built on the basic ones.
#include "autodiff/ops/op_examples.hpp"
#include "support/derivatives.hpp"

using namespace support;

namespace {

const AddOpExamples examples{
    {"cumsum", [](const Params& p) { return cumsum(cumsum(p["a"], 0) / 8, 1); }},
    {"softmax", [](const Params& p) { return softmax(6 * p["a"] * p["c"], 0); }},
    {"log_softmax", [](const Params& p) { return log_softmax(6 * p["a"] * p["c"], 0); }}};

Tensor normal(const Shape& shape, std::uint64_t seed = 1) {
  return sb::Random(seed).normal(shape);
}

/// The slopes of element `index` of a function's result.
Tensor slopes(const TensorFunction& function, int index, const Tensor& point) {
  return sb::grad([&](const Tensor& x) { return function(x)[index]; }, point);
}

Tensor probabilities(const Tensor& x) {
  return softmax(x);
}

Tensor log_probabilities(const Tensor& x) {
  return log_softmax(x);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scans)

BOOST_AUTO_TEST_CASE(cumsum_and_diff_undo_each_other_along_any_axis) {
  const Tensor a = Array{{1, 2, 3}, {4, 5, 7}};
  BOOST_TEST(same(cumsum(a), Array{1, 3, 6, 10, 15, 22}));
  BOOST_TEST(same(cumsum(a > 1, -1), Array{{0, 1, 2}, {1, 2, 3}}));
  BOOST_TEST(same(transpose(diff(a, 2))[0], Array{0, 1}));
  BOOST_TEST(diff(a, 5, 0).shape() == (Shape{0, 3}));
  const Tensor x = normal({4, 1500, 3});
  BOOST_TEST(near(diff(cumsum(x, 0), 1, 0), view(x, xt::range(1, 4)), 1e-13, 1));
  BOOST_TEST(near(view(cumsum(sin(x), 1), xt::all(), -1), sum(sin(x), 1), 1e-11, 1));
  BOOST_TEST(has_right_slopes([](const Tensor& y) { return diff(y, 2, 0); }, normal({5, 2})));
  BOOST_TEST(refuses([&] { return diff(a, -1); }, {"diff", "order", "-1"}));
}

BOOST_AUTO_TEST_CASE(a_long_cumsum_in_float32_keeps_its_digits) {
  BOOST_TEST(near(cumsum(sb::full({2'000'000}, 0.1F))[-1], 2e5, 2e-7));
}

BOOST_AUTO_TEST_CASE(later_elements_are_not_selected) {
  BOOST_TEST(same(slopes([](const Tensor& x) { return cumsum(sqrt(x)); }, 1, Array{1, 4, 0, -1}),
                  Array{0.5, 0.25, 0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(softmaxes)

BOOST_AUTO_TEST_CASE(they_match_the_definition_over_any_axes) {
  const Tensor x = normal({300, 4, 5});
  for (const sb::Axes& axes : {sb::Axes(0), sb::Axes(-1), sb::Axes{0, 2}, sb::Axes::all()}) {
    const Tensor want = exp(x) / sum(exp(x), axes, sb::keep_dims);
    BOOST_TEST(near(softmax(x, axes), want, 1e-13));
    BOOST_TEST(near(log_softmax(x, axes), log(want), 1e-13));
  }
  BOOST_TEST(has_right_slopes(probabilities, Array{{3, 0, -1}, {1, 1, 0}}));
  BOOST_TEST(has_right_slopes(log_probabilities, Array{{3, 0, -1}, {1, 1, 0}}));
}

BOOST_AUTO_TEST_CASE(tails_keep_their_digits) {
  const double tail = std::exp(-50.0);
  const Array x{50, 0};
  BOOST_TEST(near(sb::log_softmax(x), Array{-tail, -50}));
  BOOST_TEST(near(slopes(log_probabilities, 0, x), Array{tail, -tail}));
  BOOST_TEST(near(slopes(probabilities, 0, x), Array{tail, -tail}));
  BOOST_TEST(near(sb::hessian([](const Tensor& v) { return log_softmax(v)[0]; }, x),
                  Array{{-tail, tail}, {tail, -tail}}));
  BOOST_TEST(same(slopes(log_probabilities, 1, Array{900, 0}), Array{-1, 1}));
  BOOST_TEST(near(sb::log_softmax(Array{3e17, 3e17}), Array{-std::log(2), -std::log(2)}));
}

BOOST_AUTO_TEST_CASE(infinite_logits_give_the_limits) {
  BOOST_TEST(same(sb::softmax(Array{inf, 1, inf, -inf}), Array{0.5, 0, 0.5, 0}));
  BOOST_TEST(same(sb::log_softmax(Array{inf, 1, -inf}), Array{0, -inf, -inf}));
  BOOST_TEST(near(slopes(log_probabilities, 1, Array{-inf, 2, 2}), Array{0, 0.5, -0.5}));
  BOOST_TEST(same(slopes(probabilities, 0, Array{inf, 2}), Array{0, 0}));
  BOOST_TEST(same(sb::log_softmax(Array{-inf, -inf}), Array{not_a_number, not_a_number}));
}

BOOST_AUTO_TEST_CASE(selection_covers_a_row_and_no_other) {
  const auto first = [](const Tensor& w) { return log_softmax(log(w))[0][0]; };
  BOOST_TEST(near(sb::grad(first, Array{{1, 1, 0}, {-1, 0, 1}}),
                  Array{{0.5, -0.5, not_a_number}, {0, 0, 0}}));
}

BOOST_AUTO_TEST_SUITE_END()
