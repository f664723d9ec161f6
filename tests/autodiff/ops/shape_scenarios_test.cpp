// The ways in which array libraries tend to go wrong: broadcasting, indices and empty inputs.
#include "engine/op.hpp"
#include "support/derivatives.hpp"

using namespace support;

namespace {

/// All shapes up to rank 3 with extents up to 3.
std::vector<Shape> small_shapes() {
  std::vector<Shape> shapes(1);
  for (std::size_t i = 0; shapes[i].size() < 3; ++i) {
    for (std::size_t extent = 0; extent <= 3; ++extent) {
      Shape longer = shapes[i];
      longer.push_back(extent);
      shapes.push_back(longer);
    }
  }
  return shapes;
}

/// The element of an array of shape `own` that broadcasting puts at `position` of `whole`.
std::size_t source_of(std::size_t position, const Shape& whole, const Shape& own) {
  std::size_t source = 0;
  std::size_t stride = 1;
  for (std::size_t back = 1; back <= own.size(); ++back) {
    const std::size_t extent = own[own.size() - back];
    source += position % extent * stride;
    stride *= extent;
    position /= whole[whole.size() - back];
  }
  return source;
}

Tensor apply_to_tensors(const sb::Op& op, const Tensor& a, const Tensor& b) {
  if (op.arity == 1) {
    return sb::detail::apply(op, a);
  }
  return op.arity == 2 ? sb::detail::apply(op, a, b) : sb::detail::apply(op, a, b, a);
}

/// Holds an elementwise operation against a loop over Scalars, which knows no broadcasting.
Verdict broadcasts_like_a_loop(const sb::Op& op, const Params& point, const Shape& whole) {
  const auto at_once = [&](const Params& p) {
    return sum(sin(apply_to_tensors(op, p["a"], p["b"])));
  };
  const auto one_by_one = [&](const Params& p) {
    const std::vector<sb::Scalar> as = scalars(p["a"]);
    const std::vector<sb::Scalar> bs = scalars(p["b"]);
    sb::Scalar total = 0;
    for (std::size_t i = 0; i < sb::element_count(whole); ++i) {
      const sb::Scalar a = as[source_of(i, whole, p["a"].shape())];
      total += sin(sb::detail::apply_to_scalars(op, a, bs[source_of(i, whole, p["b"].shape())], a));
    }
    return total;
  };
  const auto got = sb::value_and_grad(at_once, point);
  const auto want = sb::value_and_grad(one_by_one, point);
  Verdict verdict = near(got.value, want.value, 1e-11, 1);
  for (const auto& [name, slopes] : want.gradient) {
    verdict = verdict ? near(got.gradient[name], slopes, 1e-11, 1) : verdict;
  }
  return verdict;
}

void check_every_elementwise_op(const Params& point, const Shape& whole) {
  for (const sb::Op* op : sb::detail::op_table()) {
    if (op->kind == sb::detail::OpKind::map && (op->arity > 1 || point["b"].dimension() == 0)) {
      BOOST_TEST_INFO(op->name << " of " << to_string(point["a"].shape()) << " and "
                               << to_string(point["b"].shape()));
      BOOST_TEST(broadcasts_like_a_loop(*op, point, whole));
    }
  }
}

/// Whether `function` takes an empty array of shape (0, 2) to `want`, and back at both orders.
Verdict takes_nothing_to(const TensorFunction& function, const Tensor& want) {
  const auto first = [&](const Tensor& x) { return sum(sin(function(x))); };
  const auto second = [&](const Tensor& x) { return sum(sin(sb::grad(first, x))); };
  Verdict verdict = true;
  for (const sb::Engine engine : {sb::Engine::fused, sb::Engine::reference}) {
    const sb::EngineScope scope(engine);
    for (const sb::DType dtype : {sb::DType::float32, sb::DType::float64}) {
      const Tensor empty = sb::zeros({0, 2}, dtype);
      verdict = verdict ? same(function(empty), want) : verdict;
      verdict = verdict ? same(sb::grad(first, empty), empty) : verdict;
      verdict = verdict ? same(sb::grad(second, empty), empty) : verdict;
    }
  }
  return verdict;
}

using Reduction = Tensor (*)(Tensor, const sb::Axes&, sb::Dims);

}  // namespace

BOOST_AUTO_TEST_SUITE(shape_scenarios)

BOOST_AUTO_TEST_CASE(every_broadcast_sums_each_gradient_to_its_own_shape) {
  sb::Random random(1);
  const std::vector<Shape> shapes = small_shapes();
  for (const Shape& a : shapes) {
    for (const Shape& b : shapes) {
      const Params point{{"a", 0.3 + random.uniform(a) / 2}, {"b", 0.3 + random.uniform(b) / 2}};
      if (const auto whole = sb::broadcast_shapes(a, b)) {
        check_every_elementwise_op(point, *whole);
      } else {
        BOOST_TEST(refuses([&] { return point["a"] + point["b"]; }, {to_string(a), to_string(b)}));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(values_that_are_written_broadcast_too) {
  const std::vector<Shape> shapes = small_shapes();
  for (const Shape& part : shapes) {
    for (const Shape& own : shapes) {
      if (part.empty() || sb::broadcast_shapes(own, part) != part) {
        continue;
      }
      const Tensor x = sb::ones(part);
      const Tensor rows = sb::arange(part[0]);
      const auto objective = [&](const Tensor& v) {
        return sum(broadcast(v, part) + update(x, v, xt::all()) + update(x, v, rows) +
                   scatter_add(x, rows, v));
      };
      const std::size_t repeats = x.size() / std::max<std::size_t>(sb::element_count(own), 1);
      BOOST_TEST(same(sb::grad(objective, sb::ones(own)), sb::full(own, 4 * repeats)));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_index_out_of_range_throws_at_the_call) {
  const Tensor x = sb::ones({3, 2});
  for (const std::int64_t index : {std::int64_t{3}, std::int64_t{-4}, INT64_MAX, INT64_MIN}) {
    const Tensor rows = Indices{0, index};
    const std::string named = fmt::format("index {}", index);
    BOOST_TEST(refuses([&] { return x[rows]; }, {named, "(3, 2)"}));
    BOOST_TEST(refuses([&] { return take_along_axis(x, expand_dims(rows, 0), 0); }, {named}));
    BOOST_TEST(refuses([&] { return scatter_add(x, rows, 1); }, {named}));
    BOOST_TEST(refuses([&] { return update(x, 1, rows); }, {named}));
    BOOST_TEST(refuses([&] { return update(x, 1, index); }, {named}));
  }
  // Within the array, but not within its row.
  BOOST_TEST(
      refuses([&] { return take_along_axis(x, Indices{{0, 2}}, 1); }, {"index 2", "axis 1"}));
}

BOOST_AUTO_TEST_CASE(repeats_add_but_only_the_last_overwrite_counts) {
  const Tensor rows = Indices{2, 0, -1};
  const Tensor weights = Array{1, 10, 100};
  const Params point{{"x", Array{1, 2, 3}}, {"v", Array{4, 16, 64}}};
  const auto added = sb::value_and_grad(
      [&](const Params& p) { return sum(scatter_add(p["x"], rows, p["v"]) * weights); }, point);
  BOOST_TEST(added.value == 17 + 20 + 7100);
  BOOST_TEST(same(added.gradient["x"], weights));
  BOOST_TEST(same(added.gradient["v"], Array{100, 1, 100}));

  // The write that is lost is NaN.
  const auto written = sb::value_and_grad(
      [&](const Params& p) { return sum(update(p["x"], sqrt(p["v"]), rows) * weights); },
      Params{{"x", point["x"]}, {"v", Array{-4, 16, 64}}});
  BOOST_TEST(written.value == 4 + 20 + 800);
  BOOST_TEST(same(written.gradient["x"], Array{0, 10, 0}));
  BOOST_TEST(same(written.gradient["v"], Array{0, 0.125, 6.25}));
  BOOST_TEST(has_right_slopes(
      [&](const Tensor& x) { return update(x, x * x, rows) * scatter_add(x, rows, sin(x)); },
      sb::Random(1).normal({3, 2})));
}

BOOST_AUTO_TEST_CASE(reductions_over_nothing_give_their_identities) {
  const std::vector<std::pair<Reduction, double>> identities{{sb::sum, 0},
                                                             {sb::prod, 1},
                                                             {sb::logsumexp, -inf},
                                                             {sb::norm, 0},
                                                             {sb::any, 0},
                                                             {sb::all, 1},
                                                             {sb::mean, not_a_number},
                                                             {sb::variance, not_a_number},
                                                             {sb::stddev, not_a_number}};
  for (const auto& [reduction, identity] : identities) {
    const auto over = [reduce = reduction](const sb::Axes& axes) {
      return [=](const Tensor& x) { return reduce(x, axes, sb::Dims::drop); };
    };
    BOOST_TEST(takes_nothing_to(over(sb::Axes::all()), identity));
    BOOST_TEST(takes_nothing_to(over(0), Array{identity, identity}));
    BOOST_TEST(takes_nothing_to(over(1), sb::zeros(0)));
  }
  for (const Reduction choose : {sb::amax, sb::amin, sb::argmax, sb::argmin}) {
    BOOST_TEST(refuses([&] { return choose(sb::zeros({0, 2}), 0, sb::keep_dims); }, {"(0, 2)"}));
    BOOST_TEST(takes_nothing_to([&](const Tensor& x) { return choose(x, 1, sb::Dims::drop); },
                                sb::zeros(0)));
  }
}

BOOST_AUTO_TEST_CASE(every_other_operation_takes_an_empty_array) {
  const Tensor no_rows = sb::arange(0);
  const std::vector<std::pair<TensorFunction, Shape>> uses{
      {[](const Tensor& x) { return softmax(x, 0) + log_softmax(x, 0); }, {0, 2}},
      {[](const Tensor& x) { return softmax(x) + log_softmax(x); }, {0, 2}},
      {[](const Tensor& x) { return cumsum(x, 0) + cumprod(x, 0) + diff(x, 1, 0); }, {0, 2}},
      {[](const Tensor& x) { return cumsum(x, 1) + cumprod(x, 1) + diff(x); }, {0, 2}},
      {[](const Tensor& x) { return sort(x, 0) + sort(x) + argsort(x); }, {0, 2}},
      {[](const Tensor& x) { return flip(x) + roll(x, 1) + roll(x, 1, 1); }, {0, 2}},
      {[](const Tensor& x) { return tril(x) + triu(x) + sb::eye(0, 2); }, {0, 2}},
      {[](const Tensor& x) { return diagonal(x) + flatten(x) + sb::linspace(0, 1, 0); }, {0}},
      {[](const Tensor& x) { return diag_embed(x); }, {0, 2, 2}},
      {[](const Tensor& x) { return diag(flatten(x), 2); }, {2, 2}},
      {[](const Tensor& x) { return squeeze(expand_dims(transpose(x), 0)); }, {2, 0}},
      {[](const Tensor& x) { return view(x, xt::range(0, 5), 1); }, {0}},
      {[](const Tensor& x) { return sb::concatenate({x, sb::zeros({3, 2}), x}); }, {3, 2}},
      {[](const Tensor& x) { return sb::stack({x, x}); }, {2, 0, 2}},
      {[](const Tensor& x) { return pad(x, 1) + pad(x, 1, 0); }, {2, 4}},
      {[](const Tensor& x) { return matmul(transpose(x), x); }, {2, 2}},
      {[](const Tensor& x) { return matmul(x, transpose(x)); }, {0, 0}},
      {[&](const Tensor& x) { return x[no_rows] + take_along_axis(x, argsort(x)); }, {0, 2}},
      {[&](const Tensor& x) { return scatter_add(sb::zeros({3, 2}), no_rows, x); }, {3, 2}},
      {[&](const Tensor& x) { return update(sb::zeros({3, 2}), x, no_rows); }, {3, 2}},
      {[](const Tensor& x) { return update(sb::zeros({3, 2}), x, xt::range(1, 1)); }, {3, 2}}};
  for (std::size_t i = 0; i < uses.size(); ++i) {
    BOOST_TEST_INFO("use " << i);
    BOOST_TEST(takes_nothing_to(uses[i].first, sb::zeros(uses[i].second)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
