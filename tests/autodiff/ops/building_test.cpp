// Regular arrays, diagonals, and tensors that are joined, padded, moved or written into.
#include "autodiff/ops/op_examples.hpp"
#include "support/derivatives.hpp"
#include "support/instruction_sets.hpp"

using namespace support;

namespace {

const AddOpExamples examples{{"iota", [](const Params& p) { return p["a"] * sb::arange(11); }}};

Tensor normal(const Shape& shape, std::uint64_t seed = 1) {
  return sb::Random(seed).normal(shape);
}

/// What Python's start:stop:step names among `n` positions.
std::vector<double> positions_in(int start, int stop, int step, int n) {
  const auto fit = [&](int i) {
    return std::clamp(i < 0 ? i + n : i, step > 0 ? 0 : -1, step > 0 ? n : n - 1);
  };
  std::vector<double> positions;
  for (int i = fit(start); step > 0 ? i < fit(stop) : i > fit(stop); i += step) {
    positions.push_back(i);
  }
  return positions;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(creation)

BOOST_AUTO_TEST_CASE(filled_arrays_have_the_shape_and_type_asked_for) {
  BOOST_TEST(same(sb::zeros({2, 2}), Array{{0, 0}, {0, 0}}));
  BOOST_TEST(same(sb::ones(2, sb::DType::boolean), Array{1, 1}));
  BOOST_TEST(same(sb::full({2}, 1.5), Array{1.5, 1.5}));
  BOOST_TEST((zeros_like(sb::ones({3}, sb::DType::float32)).dtype() == sb::DType::float32));
  BOOST_TEST(same(sb::eye(2), Array{{1, 0}, {0, 1}}));
  BOOST_TEST(same(sb::eye(2, 3, 1), Array{{0, 1, 0}, {0, 0, 1}}));
  BOOST_TEST(refuses([] { return sb::zeros({2, -1}); }, {"zeros", "-1"}));
}

BOOST_AUTO_TEST_CASE(ranges_follow_numpy) {
  BOOST_TEST(same(sb::arange(3), Array{0, 1, 2}));
  BOOST_TEST((sb::arange(3).dtype() == sb::DType::int64));
  BOOST_TEST(same(sb::arange(7, -1, -3), Array{7, 4, 1}));
  BOOST_TEST(same(sb::arange(1, 2, 0.25), Array{1, 1.25, 1.5, 1.75}));
  BOOST_TEST(sb::arange(3, 1).size() + sb::arange(3.0, 1.0).size() == 0);
  BOOST_TEST(same(sb::linspace(0, 1, 3), Array{0, 0.5, 1}));
  BOOST_TEST(same(sb::linspace(0, 1, 2, false), Array{0, 0.5}));
  BOOST_TEST(same(sb::linspace(2, 5, 1), Array{2}));
  BOOST_TEST(same(sb::linspace(0, 1, 50)[-1], 1));
  BOOST_TEST(same(sb::linspace(0, Array{2, 4}, 3), Array{{0, 0}, {1, 2}, {2, 4}}));
  BOOST_TEST(
      has_right_slopes([](const Tensor& x) { return linspace(x[0], x[1], 5); }, normal({2})));
  BOOST_TEST(refuses([] { return sb::arange(0, 1, 0); }, {"arange", "steps of 0"}));
  BOOST_TEST(refuses([] { return sb::arange(inf); }, {"arange", "inf"}));
}

BOOST_AUTO_TEST_CASE(a_long_range_takes_no_memory_in_a_loop) {
  constexpr std::int64_t n = 3'000'001;
  on_each_instruction_set([] {
    sb::clear_plan_cache();
    BOOST_TEST(same(sum(sb::arange(n)), n * (n - 1) / 2));
    BOOST_TEST(
        near(sb::grad([](const Tensor& a) { return sum(a * sb::linspace(0, 2, n)); }, Tensor(1.0)),
             n, 1e-12));
    BOOST_TEST(sb::plan_cache_counters().largest_workspace < 1 << 20);
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(diagonals)

BOOST_AUTO_TEST_CASE(offsets_follow_numpy) {
  const Tensor a = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(same(diagonal(a), Array{1, 5}));
  BOOST_TEST(same(diag(a, 1), Array{2, 6}));
  BOOST_TEST(same(diagonal(a, -1), Array{4}));
  BOOST_TEST(diagonal(a, 7).size() + diagonal(a, INT64_MIN).size() == 0);
  BOOST_TEST(same(sb::diag(Array{1, 2}, -1), Array{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}));
  BOOST_TEST(same(tril(a), Array{{1, 0, 0}, {4, 5, 0}}));
  BOOST_TEST(same(triu(a, 1), Array{{0, 2, 3}, {0, 0, 6}}));
  BOOST_TEST(same(tril(a, -9), 0 * a));
  BOOST_TEST(same(triu(a > 1), Array{{0, 1, 1}, {0, 1, 1}}));
  BOOST_TEST(refuses([&] { return tril(a[0]); }, {"tril", "(3)"}));
  BOOST_TEST(refuses([] { return diag(normal({2, 2, 2})); }, {"diag", "diag_embed"}));
}

BOOST_AUTO_TEST_CASE(leading_axes_are_batches) {
  const Tensor x = normal({2, 3, 4});
  BOOST_TEST(same(diagonal(x, 1)[1], diagonal(x[1], 1)));
  BOOST_TEST(same(diagonal(diag_embed(x, -2), -2), x));
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return diag_embed(diagonal(a, 1), -1); }, x));
  BOOST_TEST(has_right_slopes([](const Tensor& a) { return tril(a) * triu(exp(a), -1); }, x));
}

BOOST_AUTO_TEST_CASE(a_large_triangle_hides_what_lies_outside_it) {
  for (const Shape& shape : {Shape{2100, 2100}, Shape{3, 5000}, Shape{5000, 3}}) {
    const Tensor lower = tril(sb::ones(shape));
    const auto short_side = static_cast<double>(std::min(shape[0], shape[1]));
    BOOST_TEST(
        same(sum(lower), short_side * (static_cast<double>(shape[0]) - (short_side - 1) / 2)));
    BOOST_TEST(same(sb::grad([](const Tensor& x) { return sum(tril(log(x))); }, lower), lower));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(joining)

BOOST_AUTO_TEST_CASE(pieces_join_along_any_axis) {
  const Tensor a = Array{{1, 2}, {3, inf}};
  const Tensor b = Array{{5, 6}};
  BOOST_TEST(same(sb::concatenate({a, b}), Array{{1, 2}, {3, inf}, {5, 6}}));
  BOOST_TEST(same(sb::concatenate({a, transpose(b)}, -1), Array{{1, 2, 5}, {3, inf, 6}}));
  BOOST_TEST(same(sb::stack({a[0], b[0]}, 1), Array{{1, 5}, {2, 6}}));
  BOOST_TEST((sb::concatenate({a > 1, b > 1}).dtype() == sb::DType::boolean));
  BOOST_TEST(same(sb::concatenate({sb::arange(2), sb::zeros(0), b[0]}), Array{0, 1, 5, 6}));
  BOOST_TEST(refuses([&] { return sb::concatenate({a, b}, 1); }, {"piece 1", "(1, 2)", "(2, 2)"}));
  BOOST_TEST(refuses([&] { return sb::stack({a, b}); }, {"stack", "(1, 2)", "(2, 2)"}));
  BOOST_TEST(refuses([] { return sb::concatenate({}); }, {"concatenate", "no pieces"}));
  BOOST_TEST(has_right_slopes(
      [](const Tensor& x) {
        return sb::stack({sb::concatenate({x, exp(x)}, 1), sb::concatenate({x * x, -x}, 1)}, 1);
      },
      normal({2, 3})));
}

BOOST_AUTO_TEST_CASE(braces_take_scalars_tensors_or_both) {
  const auto objective = [](const Tensor& x) {
    return sum(sb::stack({x(0), x(1)}) * sb::stack({x[1], x[1]}) + sb::stack({x(0), x[0]}) +
               sb::stack({x(1), 1.0}));
  };
  BOOST_TEST(same(sb::grad(objective, Array{2, 3}), Array{5, 9}));
}

BOOST_AUTO_TEST_CASE(thousands_of_pieces_keep_their_order) {
  const Tensor x = normal({3000, 4});
  const auto reversed = [](const Tensor& rows) {
    std::vector<Tensor> pieces;
    for (std::size_t i = rows.shape(0); i-- > 0;) {
      pieces.push_back(2 * rows[i]);
    }
    return stack(pieces);
  };
  const Tensor want = 2 * view(x, xt::range(2999, -3001, -1));
  BOOST_TEST(same(reversed(x), want));
  BOOST_TEST(same(sb::grad([&](const Tensor& y) { return sum(reversed(y) * x); }, x), want));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(moving)

BOOST_AUTO_TEST_CASE(flips_rolls_and_squeezes_follow_numpy) {
  const Tensor a = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(same(flip(a), Array{{6, 5, 4}, {3, 2, 1}}));
  BOOST_TEST(same(flatten(flip(a, -1)), Array{3, 2, 1, 6, 5, 4}));
  BOOST_TEST(same(roll(a, 1), Array{{6, 1, 2}, {3, 4, 5}}));
  BOOST_TEST(same(roll(a, -4, 1), Array{{2, 3, 1}, {5, 6, 4}}));
  BOOST_TEST(same(squeeze(reshape(a, {1, 2, 1, 3})), a));
  BOOST_TEST(squeeze(reshape(a, {1, 6, 1}), -1).shape() == (Shape{1, 6}));
  BOOST_TEST(refuses([&] { return squeeze(a, 0); }, {"squeeze", "(2, 3)"}));
  BOOST_TEST(has_right_slopes([](const Tensor& x) { return roll(x, 1, 1) * flip(x); }, a / 6));
}

BOOST_AUTO_TEST_CASE(every_range_matches_a_loop_in_value_and_slope) {
  constexpr int n = 5;
  for (const int step : {-7, -2, -1, 1, 3}) {
    for (int start = -7; start <= 7; ++start) {
      for (int stop = -7; stop <= 7; ++stop) {
        const std::vector<double> want = positions_in(start, stop, step, n);
        Array slopes = xt::zeros<double>({n});
        for (const double i : want) {
          slopes(static_cast<std::size_t>(i)) = 2 * i;
        }
        const auto part = [&](const Tensor& x) { return view(x, xt::range(start, stop, step)); };
        const Tensor x = sb::arange(double{n});
        BOOST_TEST(same(part(x), Tensor::borrow(want, {want.size()})));
        BOOST_TEST(
            same(sb::grad([&](const Tensor& y) { return sum(square(part(y))); }, x), slopes));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(padding_follows_numpy) {
  using enum sb::PadMode;
  const Tensor v = Array{1, 2, 3};
  BOOST_TEST(same(pad(v, 1), Array{0, 1, 2, 3, 0}));
  BOOST_TEST(same(pad(v, {1, 2}, inf), Array{inf, 1, 2, 3, inf, inf}));
  BOOST_TEST(same(pad(expand_dims(v, 0), {{1, 0}, {0, 1}}), Array{{0, 0, 0, 0}, {1, 2, 3, 0}}));
  BOOST_TEST(same(pad(v, {2, 1}, edge), Array{1, 1, 1, 2, 3, 3}));
  BOOST_TEST(same(pad(v, {5, 3}, reflect), Array{2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2}));
  BOOST_TEST(same(pad(v, {4, 2}, symmetric), Array{3, 3, 2, 1, 1, 2, 3, 3, 2}));
  BOOST_TEST(same(pad(v, {4, 0}, wrap), Array{3, 1, 2, 3, 1, 2, 3}));
  BOOST_TEST(has_right_slopes(
      [](const Tensor& x) { return pad(x, 1, x[0][0]) * pad(x, 1, reflect) + pad(x, {2, 0}, 0.5); },
      normal({2, 3})));
  BOOST_TEST(refuses([&] { return pad(v, -1); }, {"pad", "-1"}));
  BOOST_TEST(refuses([&] { return pad(v, {{1, 1}, {1, 1}}); }, {"pad", "2 pairs", "(3)"}));
  BOOST_TEST(refuses([] { return pad(sb::zeros(0), 1, edge); }, {"pad", "no elements"}));
}

BOOST_AUTO_TEST_CASE(take_along_axis_broadcasts_the_other_axes) {
  const Tensor a = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(same(take_along_axis(a, Indices{{2, 2}, {0, -2}}, 1), Array{{3, 3}, {4, 5}}));
  BOOST_TEST(same(take_along_axis(a, Indices{{1, 0, -1}}, 0), Array{{4, 2, 6}}));
  BOOST_TEST(same(take_along_axis(a, Indices{{1, 0}}), Array{{2, 1}, {5, 4}}));
  BOOST_TEST(
      same(sb::take_along_axis(Array{{7, 8}}, Indices{{1, 1}, {0, 1}}), Array{{8, 8}, {7, 8}}));
  BOOST_TEST(has_right_slopes(
      [](const Tensor& x) { return take_along_axis(x, Indices{{2, 2}, {0, -2}}); }, a));
  BOOST_TEST(refuses([&] { return take_along_axis(a, Indices{0, 1}); }, {"(2)", "(2, 3)"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(writing)

BOOST_AUTO_TEST_CASE(an_update_replaces_what_the_same_view_reads) {
  const Tensor a = Array{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(same(update(a, 0, 1, -1), Array{{1, 2, 3}, {4, 5, 0}}));
  BOOST_TEST(same(update(a, a[1], 0), Array{{4, 5, 6}, {4, 5, 6}}));
  BOOST_TEST(
      same(update(a, Array{7, 8}, xt::all(), xt::range(2, -4, -2)), Array{{8, 2, 7}, {8, 5, 7}}));
  BOOST_TEST(same(update(a, a, xt::range(1, -3, -1)), flip(a, 0)));
  BOOST_TEST(same(update(a, 9, xt::range(1, 1)), a));
  BOOST_TEST(same(update(a[0], 0, a[0] > 1), Array{1, 0, 0}));
  BOOST_TEST(same(update(sb::arange(2), 0.5, 0), Array{0.5, 1}));
  BOOST_TEST(refuses([&] { return update(a, a, 0); }, {"update", "(2, 3)", "(3)"}));
  BOOST_TEST(refuses([&] { return update(a, 0, 0, 0, 0); }, {"update", "3 slices"}));
}

BOOST_AUTO_TEST_CASE(a_slice_may_be_updated_from_one_that_overlaps_it) {
  const auto shifted = [](const Tensor& x) {
    return update(x, view(x, xt::range(0, -1)), xt::range(1, x.shape(0)));
  };
  BOOST_TEST(same(shifted(Array{1, 2, 3, 4}), Array{1, 1, 2, 3}));
  BOOST_TEST(has_right_slopes(shifted, normal({4, 2})));
}

BOOST_AUTO_TEST_CASE(what_is_overwritten_is_not_selected) {
  const auto objective = [](const Tensor& x) { return sum(update(sqrt(x), x(1), 0)); };
  BOOST_TEST(same(sb::grad(objective, Array{-1, 4}), Array{0, 1.25}));
}

BOOST_AUTO_TEST_SUITE_END()
