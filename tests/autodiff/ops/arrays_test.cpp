// Reductions, products, shapes and indexing, held against xtensor and plain loops.
#include "autodiff/ops/op_examples.hpp"
#include "support/instruction_sets.hpp"
#include "support/products.hpp"
#include "support/tensors.hpp"

using namespace support;

namespace {

Tensor sliced(const Params& p) {
  return view(p["a"], xt::range(1, 3), xt::range(9, 0, -2));
}

Tensor gathered(const Params& p) {
  return p["a"][Indices{{2, 0}, {2, -1}}];
}

const AddOpExamples examples{
    {"identity", derivative_of([](const Params& p) { return p["a"] * p["b"]; })},
    {"detach", [](const Params& p) { return p["a"] + 0 * detach(p["b"]); }},
    {"cast", [](const Params& p) { return cast<double>(p["a"]); }},
    {"broadcast", [](const Params& p) { return broadcast(p["c"], Shape{2, 3, 4}); }},
    {"reshape", [](const Params& p) { return reshape(p["a"], {11, 3}); }},
    {"transpose", [](const Params& p) { return transpose(p["a"]); }},
    {"slice", sliced},
    {"pad", derivative_of(sliced)},
    {"gather", gathered},
    {"scatter", derivative_of(gathered)},
    {"sum", [](const Params& p) { return sum(p["a"], 0); }},
    {"log_shifted", [](const Params& p) { return logsumexp(p["a"] * p["c"] * 9, 1); }},
    {"amax", [](const Params& p) { return amax(p["a"] * p["c"], 1); }},
    {"sum_below_one", [](const Params& p) { return logsumexp(p["a"] * p["c"], 1); }},
    {"matmul", [](const Params& p) { return matmul(p["c"] * matmul(p["a"], p["b"]), p["a"]); }}};

Array normal(const Shape& shape, std::uint64_t seed = 1) {
  return sb::Random(seed).normal(shape).array();
}

void check_product(std::size_t m, std::size_t k, std::size_t n) {
  const Array a = normal({m, k}, 1);
  const Array b = normal({k, n}, 2);
  const Array want = product_by_hand(a, b);
  BOOST_TEST_CONTEXT(m << " x " << k << " x " << n) {
    BOOST_TEST(near(sb::matmul(a, b), want, 1e-12, 1));
    BOOST_TEST(near(sb::matmul(transpose(Tensor(xt::transpose(a))), b), want, 1e-12, 1));
    BOOST_TEST(near(sb::matmul(a, transpose(Tensor(xt::transpose(b)))), want, 1e-12, 1));
    BOOST_TEST(near(matmul(sb::cast<float>(a), sb::cast<float>(b)), want, 2e-4, 1));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reductions)

BOOST_AUTO_TEST_CASE(every_set_of_axes_matches_xtensor) {
  const std::vector<std::vector<std::size_t>> sets{{0},    {1},    {2},      {0, 1},
                                                   {0, 2}, {1, 2}, {0, 1, 2}};
  for (const Shape& shape :
       {Shape{2, 3, 4}, Shape{700, 5, 3}, Shape{3, 41, 67}, Shape{1, 9000, 2}}) {
    const Array a = normal(shape);
    for (const auto& axes : sets) {
      const Array total = xt::sum(a, axes);
      const Array largest = xt::amax(a, axes);
      const Array smooth = xt::log(xt::sum(Array(xt::exp(a)), axes));
      on_each_instruction_set([&] {
        BOOST_TEST(near(sb::sum(a, axes), total, 1e-11, 1));
        BOOST_TEST(near(sb::mean(a, axes) * a.size() / total.size(), total, 1e-11, 1));
        BOOST_TEST(same(sb::amax(a, axes), largest));
        BOOST_TEST(near(sb::logsumexp(a, axes), smooth, 1e-13, 1));
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(axes_can_be_negative_kept_or_none) {
  const Tensor x = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(same(sum(x, -1), Array{6, 15}));
  BOOST_TEST(same(sum(x, 1, sb::keep_dims), reshape(Tensor(Array{6, 15}), {2, 1})));
  BOOST_TEST(same(sum(x, {}), x));
  BOOST_TEST(same(sum(x > 2), 4));
  BOOST_TEST(refuses([&] { return sum(x, 2); }, {"sum", "axis 2", "(2, 3)"}));
  BOOST_TEST(refuses([&] { return mean(x, {1, -1}); }, {"mean", "twice"}));
}

BOOST_AUTO_TEST_CASE(argmax_gives_the_first_maximum_or_nan) {
  const Tensor x = Array{{1, 7, 7}, {9, not_a_number, 2}, {-inf, -inf, -inf}};
  on_each_instruction_set([&] {
    BOOST_TEST(same(argmax(x, 1), Array{1, 1, 0}));
    BOOST_TEST(same(argmax(x, 0), Array{1, 1, 0}));
    BOOST_TEST(same(argmax(x), 4));
    BOOST_TEST(same(amax(x, 1), Array{7, not_a_number, -inf}));
  });
  const Array many = normal({50'000});
  BOOST_TEST(same(sb::argmax(many), std::ranges::max_element(many) - many.begin()));
}

BOOST_AUTO_TEST_CASE(no_elements_give_the_identity) {
  const Tensor empty = sb::broadcast(1.0, {0, 2});
  BOOST_TEST(same(sum(empty, 0), Array{0, 0}));
  BOOST_TEST(same(logsumexp(empty), -inf));
  BOOST_TEST(same(mean(empty), not_a_number));
  BOOST_TEST(same(matmul(transpose(empty), empty), Array{{0, 0}, {0, 0}}));
  BOOST_TEST(amax(empty, 1).shape() == Shape{0});
  BOOST_TEST(refuses([&] { return amax(empty); }, {"amax", "(0, 2)"}));
  BOOST_TEST(refuses([&] { return argmax(empty, 0); }, {"argmax", "(0, 2)"}));
  const auto uses_nothing = [&](const Tensor& w) {
    return sum(matmul(empty, w)) + sum(view(w, xt::range(1, 1))) + sum(w[sb::broadcast(0, {0})]);
  };
  BOOST_TEST(same(sb::grad(uses_nothing, Array{1, 2}), Array{0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(products)

BOOST_AUTO_TEST_CASE(every_size_and_layout_matches_plain_loops) {
  on_each_instruction_set([] {
    for (const std::size_t m : {1, 5, 13, 70}) {
      for (const std::size_t k : {1, 3, 37}) {
        for (const std::size_t n : {1, 2, 9, 33, 81}) {
          check_product(m, k, n);
        }
      }
    }
  });
  check_product(3001, 50, 7);
  check_product(7, 3001, 50);
  check_product(1700, 60, 49);
  check_product(60, 1700, 49);
}

BOOST_AUTO_TEST_CASE(vectors_and_batches_follow_numpy) {
  const Tensor matrix = Array{{1, 2}, {3, 4}};
  const Tensor vector = Array{1, 10};
  BOOST_TEST(same(matmul(matrix, vector), Array{21, 43}));
  BOOST_TEST(same(matmul(vector, matrix), Array{31, 42}));
  BOOST_TEST(same(matmul(vector, vector), 101));

  const Tensor a = normal({2, 1, 3, 4}, 1);
  const Tensor b = normal({5, 4, 6}, 2);
  BOOST_TEST(near(matmul(a, b)[1][3], product_by_hand(a[1][0].array(), b[3].array()), 1e-14, 1));
  const auto objective = [](const Params& p) {
    return sum(sin(matmul(p["a"], p["b"]))) + sum(sin(matmul(p["a"], p["v"]))) +
           sum(sin(matmul(p["v"], p["b"])));
  };
  const auto check = sb::check_gradient(objective, Params{{"a", a}, {"b", b}, {"v", normal({4})}});
  BOOST_TEST((check.verdict == sb::Verdict::pass), check);
}

BOOST_AUTO_TEST_CASE(large_batches_in_any_layout_match_sums_of_products) {
  const Params start{{"x", normal({80, 192, 64}, 1)}, {"w", normal({192, 192}, 2)}};
  const std::vector<std::function<Tensor(const Tensor&)>> layouts{
      [](const Tensor& x) { return transpose(x, {0, 2, 1}); },
      [](const Tensor& x) { return view(reshape(x, {80, 64, 192}), xt::range(79, -81, -1)); },
      [](const Tensor& x) { return view(reshape(x, {80, 64, 192}), xt::all(), xt::range(1, 61)); },
      [](const Tensor& x) { return broadcast(transpose(x[0]), {80, 64, 192}); }};
  for (const auto& layout : layouts) {
    const auto gradient = [&](auto product) {
      return sb::grad(
          [&](const Params& p) {
            return sum(sin(transpose(product(layout(p["x"]), p["w"]), {0, 2, 1})));
          },
          start);
    };
    const Params got = gradient(sb::matmul);
    const Params want =
        gradient([](const Tensor& a, const Tensor& b) { return sum(expand_dims(a, -1) * b, -2); });
    BOOST_TEST(near(got["x"], want["x"], 1e-11, 100));
    BOOST_TEST(near(got["w"], want["w"], 1e-11, 100));
  }
}

BOOST_AUTO_TEST_CASE(shapes_that_do_not_fit_are_named) {
  BOOST_TEST(
      refuses([] { return sb::matmul(normal({4, 2}), normal({3})); }, {"matmul", "(4, 2)", "(3)"}));
  BOOST_TEST(refuses([] { return sb::matmul(2.0, normal({3})); }, {"matmul", "Use *"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(shapes_and_indices)

BOOST_AUTO_TEST_CASE(views_match_xtensor) {
  using xt::placeholders::_;
  const Array a = normal({4, 5, 6});
  const Tensor x = a;
  const auto matches = [&](auto... slices) {
    return same(view(x, slices...), xt::view(a, slices...));
  };
  BOOST_TEST(matches(1));
  BOOST_TEST(matches(xt::all(), 2, xt::range(1, 4)));
  BOOST_TEST(matches(xt::range(_, -1), xt::newaxis(), xt::range(0, 5, 2)));
  BOOST_TEST(matches(xt::range(_, _, -1), xt::range(3, 0, -2)));
  BOOST_TEST(matches(xt::range(2, 100)));
  BOOST_TEST(same(view(x, xt::ellipsis(), -1), xt::view(a, xt::all(), xt::all(), 5)));
  BOOST_TEST(view(x, xt::range(3, 1)).size() == 0);
}

BOOST_AUTO_TEST_CASE(rearranging_matches_xtensor) {
  const Array a = normal({4, 5, 6});
  const Tensor x = a;
  Array turned = xt::transpose(a, {1, 2, 0});
  BOOST_TEST(same(transpose(x), xt::transpose(a)));
  BOOST_TEST(same(transpose(x, {1, -1, 0}), turned));
  turned.reshape({10, 12});
  BOOST_TEST(same(reshape(transpose(x, {1, 2, 0}), {-1, 12}), turned));
  BOOST_TEST(expand_dims(x, -1).shape() == (Shape{4, 5, 6, 1}));
}

BOOST_AUTO_TEST_CASE(any_rank_works) {
  const Array a = normal({2, 3, 1, 2, 3, 2, 2, 3});
  const Tensor x = a;
  const Array want = xt::sum(a * xt::transpose(Array(xt::view(a, 0, 0, 0, 0))), {1, 4, 6});
  BOOST_TEST(near(sum(x * transpose(view(x, 0, 0, 0, 0)), {1, 4, 6}), want, 1e-14, 1));
  BOOST_TEST(refuses([] { return sb::broadcast(1.0, Shape::repeat(65, 1)); }, {"65", "64"}));
  BOOST_TEST(refuses([] { return sb::broadcast(1.0, Shape::repeat(4, 1 << 20)); }, {"2^56"}));
}

BOOST_AUTO_TEST_CASE(repeated_indices_add_their_gradients) {
  const auto objective = [](const Tensor& v) {
    return sum(v[Indices{0, 0, -1, 0}] * Array{1, 2, 4, 8});
  };
  const auto [value, gradient] = sb::value_and_grad(objective, Array{3, 5, 7});
  BOOST_TEST(value == 61);
  BOOST_TEST(same(gradient, Array{11, 0, 4}));
}

BOOST_AUTO_TEST_CASE(a_mask_selects_rows) {
  const auto objective = [](const Tensor& v) { return sum(log(v[v > 0])); };
  BOOST_TEST(same(sb::grad(objective, Array{2, -1, 4}), Array{0.5, 0, 0.25}));
  BOOST_TEST(same(sb::grad(objective, Array{-2, 1, 4}), Array{0, 1, 0.25}));
}

BOOST_AUTO_TEST_CASE(bad_positions_are_refused_at_once) {
  const Tensor x = normal({3, 2});
  const Tensor indices = Indices{0, 2};
  BOOST_TEST(x[indices].size() == 4);
  BOOST_TEST(refuses([&] { return x[0][indices]; }, {"index 2", "(2)"}));
  BOOST_TEST(refuses([&] { return x[3]; }, {"index 3", "(3, 2)"}));
  BOOST_TEST(refuses([&] { return x[std::size_t{0} - 1]; }, {"out of range"}));
  BOOST_TEST(refuses([&] { return x[Indices{-4}]; }, {"index -4"}));
  BOOST_TEST(refuses([&] { return x[Array{1}]; }, {"float64", "int64"}));
  BOOST_TEST(refuses([&] { return x[x > 0]; }, {"mask", "(3, 2)"}));
  BOOST_TEST(refuses([&] { return sum(x)[0]; }, {"no rows"}));
  BOOST_TEST(refuses([&] { return view(x, 0, 2); }, {"index 2", "axis 1"}));
  BOOST_TEST(refuses([&] { return view(x, 0, 0, 0); }, {"view", "3 slices"}));
  BOOST_TEST(refuses([&] { return view(x, xt::range(0, 2, 0)); }, {"step 0"}));
  BOOST_TEST(refuses([&] { return reshape(x, {4, -1}); }, {"reshape", "(3, 2)", "(4, -1)"}));
  BOOST_TEST(refuses([&] { return transpose(x, {0, 0}); }, {"transpose", "(0, 0)"}));
  BOOST_TEST(refuses([&] { return expand_dims(x, 3); }, {"expand_dims", "axis 3"}));
}

BOOST_AUTO_TEST_SUITE_END()
