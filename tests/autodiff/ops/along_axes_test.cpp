// Scans, softmax, sorting, and the reductions that are built on the basic ones.
#include <numeric>

#include "autodiff/ops/op_examples.hpp"
#include "support/derivatives.hpp"

using namespace support;

namespace {

Tensor products(const Params& p) {
  return prod(p["a"], 0);
}

Tensor running_products(const Params& p) {
  return cumprod(p["a"], 1);
}

Tensor sorted(const Params& p) {
  return sort(p["a"] * p["c"], 0);
}

const AddOpExamples examples{
    {"prod", products},
    {"prod_adjoint", derivative_of(products)},
    {"cumprod", running_products},
    {"cumprod_adjoint", derivative_of(running_products)},
    {"norm", [](const Params& p) { return norm(p["a"], 1); }},
    {"sort", sorted},
    {"share_ties", derivative_of(sorted)},
    {"argsort", [](const Params& p) { return p["a"] * argsort(p["b"]); }},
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

Tensor product(const Tensor& x) {
  return prod(x);
}

Tensor length(const Tensor& x) {
  return norm(x);
}

Tensor deviation(const Tensor& x) {
  return stddev(x);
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

BOOST_AUTO_TEST_SUITE(further_reductions)

BOOST_AUTO_TEST_CASE(every_set_of_axes_matches_xtensor) {
  const Array a = (1 + normal({30, 7, 11}) / 8).array();
  const std::vector<std::vector<std::size_t>> sets{{0}, {1}, {2}, {0, 2}, {1, 2}, {0, 1, 2}};
  for (const auto& axes : sets) {
    const Array squares = xt::sum(Array(a * a), axes);
    const Tensor mean_square = Tensor(squares) * squares.size() / a.size();
    const Tensor spread = mean_square - square(sb::mean(a, axes));
    BOOST_TEST(near(sb::prod(a, axes), xt::prod(a, axes), 1e-12));
    BOOST_TEST(same(sb::amin(a, axes), xt::amin(a, axes)));
    BOOST_TEST(near(sb::norm(a, axes), xt::sqrt(squares)));
    BOOST_TEST(near(sb::variance(a, axes), spread, 1e-13, 1));
    BOOST_TEST(near(square(sb::stddev(a, axes)), spread, 1e-13, 1));
  }
  BOOST_TEST(sb::prod(a, {0, 2}, sb::keep_dims).shape() == (Shape{1, 7, 1}));
  BOOST_TEST(sb::stddev(a, 1, sb::keep_dims).shape() == (Shape{30, 1, 11}));
}

BOOST_AUTO_TEST_CASE(their_slopes_match_differences) {
  const Tensor x = normal({3, 2, 4});
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return prod(a, {0, 2}); }, x));
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return amin(a, 2); }, x));
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return variance(a, {0, 2}, 1); }, x));
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return stddev(a, -1, 1); }, x));
}

BOOST_AUTO_TEST_CASE(integers_and_bools_are_exact) {
  const Tensor x = Indices{3, INT64_MIN, 0, INT64_MIN};
  BOOST_TEST(same(amin(x) == INT64_MIN, true));
  BOOST_TEST(same(argmin(x), 1));
  BOOST_TEST(same(sb::argmin(Array{2, not_a_number, -1}), 1));
  BOOST_TEST(same(prod(sb::arange(1, 21)) == 2'432'902'008'176'640'000, true));
  BOOST_TEST(same(cumprod(sb::arange(1, 5)), Array{1, 2, 6, 24}));
  const Tensor flags = Tensor(Array{{0, 1}, {1, 1}, {0, 0}}) > 0;
  BOOST_TEST(same(any(flags, 1), Array{1, 1, 0}));
  BOOST_TEST(same(all(flags, 1), Array{0, 1, 0}));
  BOOST_TEST(same(amin(flags, 1), Array{0, 1, 0}));
}

BOOST_AUTO_TEST_CASE(products_with_zeros_keep_their_slopes_at_every_order) {
  BOOST_TEST(same(sb::grad(product, Array{3, 0, 5}), Array{0, 15, 0}));
  BOOST_TEST(same(sb::hessian(product, Array{0, 0, 5}), Array{{0, 5, 0}, {5, 0, 0}, {0, 0, 0}}));
  const auto running = [](const Tensor& x) { return sum(cumprod(x)); };
  BOOST_TEST(same(sb::grad(running, Array{1.5, 0, 4, -2}), Array{1, -4.5, 0, 0}));
  // Differentiated in its first four factors, a product of five leaves the last.
  for (TensorFunction f : {TensorFunction(product), TensorFunction(running)}) {
    for (int i = 0; i < 4; ++i) {
      f = [f, i](const Tensor& x) { return sb::grad(f, x)[i]; };
    }
    BOOST_TEST(same(sb::grad(f, Array{0, 2, 0, 3, 7}), Array{0, 0, 0, 0, 1}));
  }
}

BOOST_AUTO_TEST_CASE(third_derivatives_of_products_match_differences) {
  const auto inner = [](const Tensor& x) { return sum(sin(cumprod(x, 0))) + sum(sin(prod(x, 1))); };
  BOOST_TEST(has_right_slopes([&](const Tensor& x) { return sb::grad(inner, x); },
                              Array{{0.5, 0, -1}, {1.25, 0.75, 0.5}}));
}

BOOST_AUTO_TEST_CASE(partial_products_may_leave_the_range_of_a_double) {
  BOOST_TEST(near(sb::grad(product, Array{1e-200, 1e-200, 5}), Array{5e-200, 5e-200, 0}));
  const Array x{1e-200, 1e-200, 1e300, 3, 2};
  BOOST_TEST(near(sb::prod(x), 6e-100));
  BOOST_TEST(near(sb::cumprod(x), Array{1e-200, 0, 1e-100, 3e-100, 6e-100}));
  BOOST_TEST(near(sb::grad(product, x), Array{6e100, 6e100, 0, 2e-100, 3e-100}));
  BOOST_TEST(near(Tensor(sb::hessian(product, x))[3], Array{2e100, 2e100, 0, 0, 1e-100}));
  BOOST_TEST(same(sb::prod(Array{1e200, 1e200, 0}), 0));
  BOOST_TEST(same(sb::grad(product, Array{1e200, 1e200, 0}), Array{0, 0, inf}));
  BOOST_TEST(same(slopes([](const Tensor& v) { return cumprod(v); }, 1, Array{2, 3, not_a_number}),
                  Array{3, 2, 0}));
}

BOOST_AUTO_TEST_CASE(long_products_keep_the_same_rules_along_either_axis) {
  for (const Array& start : {Array{3, 0, 5}, Array{1e-200, 1e-200, 1e300}, Array{1e200, 1e200, 0},
                             Array{2, 0, inf}, Array{2, 3, not_a_number}}) {
    const Tensor line = sb::pad(start, {0, 300}, 1);
    const auto head = [](const Tensor& x) { return view(x, xt::range(0, 3)); };
    const auto second = [](const Tensor& x) { return sum(cumprod(x, 0)[1]); };
    const auto total = [](const Tensor& x) { return sum(prod(x, 0)); };
    for (const Tensor& x : {expand_dims(line, 1), sb::stack({line, line}, 1)}) {
      BOOST_TEST(near(prod(x, 0)[-1], sb::prod(start)));
      BOOST_TEST(near(head(transpose(sb::grad(total, x))[-1]), sb::grad(total, start)));
      BOOST_TEST(near(head(transpose(sb::grad(second, x))[-1]), sb::grad(second, start)));
    }
  }
  const Tensor x = 1 + normal({1001}) / 8;
  BOOST_TEST(near(sb::grad(product, x), exp(sum(log(x))) / x, 1e-12));
}

BOOST_AUTO_TEST_CASE(a_norm_neither_overflows_nor_underflows) {
  for (const double unit : {0x1p-1070, 0x1p-600, 0x1p-300, 1.0, 0x1p300, 0x1p1020}) {
    const Array x{3 * unit, -4 * unit};
    BOOST_TEST(same(sb::norm(x), 5 * unit));
    BOOST_TEST(near(sb::grad(length, x), Array{0.6, -0.8}));
  }
  for (const double unit : {0x1p-147, 0x1p-70, 0x1p-38, 0x1p38, 0x1p70, 0x1p125}) {
    BOOST_TEST(same(norm(sb::cast<float>(Array{3 * unit, 4 * unit})), 5 * unit));
  }
  BOOST_TEST(same(sb::norm(Array{1, -inf}), inf));
  BOOST_TEST(same(sb::grad(length, Array{0, 0}), Array{0, 0}));
  BOOST_TEST(
      same(sb::grad([](const Tensor& x) { return pow(norm(x), 2); }, Array{0, 0}), Array{0, 0}));
}

BOOST_AUTO_TEST_CASE(a_spread_keeps_its_digits_far_from_zero) {
  const Array x{1e15 + 4, 1e15 + 7, 1e15 + 13, 1e15 + 16};
  BOOST_TEST(same(sb::variance(x, 0, 1), 30));
  BOOST_TEST(near(sb::stddev(Array{-1e300, 1e300}), 1e300));
  BOOST_TEST(same(sb::stddev(Array{0.1, 0.1, 0.1}), 0));
  BOOST_TEST(same(sb::grad(deviation, Array{0.1, 0.1, 0.1}), Array{0, 0, 0}));
  BOOST_TEST(refuses([&] { return sb::variance(x, 0, 4); }, {"variance", "ddof is 4", "(4)"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sorting)

BOOST_AUTO_TEST_CASE(the_order_is_stable_with_nan_last) {
  const Tensor x = Array{not_a_number, 0.0, inf, -0.0, -not_a_number, -2, -inf, 0.0, -1};
  BOOST_TEST(same(argsort(x), Array{6, 5, 8, 1, 3, 7, 2, 0, 4}));
  BOOST_TEST(same(sort(x), Array{-inf, -2, -1, 0, 0, 0, inf, not_a_number, not_a_number}));
  BOOST_TEST(same(sb::argsort(Indices{4, INT64_MIN, -1}), Array{1, 2, 0}));
  BOOST_TEST(same(sb::sort(Array{{3, 1}, {2, 5}}, 0), Array{{2, 1}, {3, 5}}));
}

BOOST_AUTO_TEST_CASE(long_lines_match_the_standard_library) {
  for (const std::size_t size : {1, 17, 129, 1000, 70'001}) {
    const Array x = cast<std::int64_t>(20 * normal({size})).array();
    std::vector<double> want(size);
    std::ranges::iota(want, 0);
    std::ranges::stable_sort(want, {}, [&](double i) { return x(static_cast<std::size_t>(i)); });
    BOOST_TEST(same(sb::argsort(x), Tensor::borrow(want, {size})));
  }
}

BOOST_AUTO_TEST_CASE(ties_share_their_places) {
  const auto ranked = [](const Tensor& x) { return sum(sort(x) * Array{1, 2, 4, 8}); };
  BOOST_TEST(same(sb::grad(ranked, Array{5, 9, 5, 1}), Array{3, 8, 3, 1}));
  BOOST_TEST(same(slopes([](const Tensor& x) { return sort(sqrt(x)); }, 1, Array{-1, 4, 0}),
                  Array{0, 0.25, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
