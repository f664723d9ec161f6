#include <thread>

#include "support/small_stack.hpp"
#include "support/tensors.hpp"

using namespace support;

namespace {

Tensor bowl(const Tensor& x) {
  return sum(x * x);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gradients)

BOOST_AUTO_TEST_CASE(results_come_back_in_the_type_of_the_point) {
  const xt::xtensor<float, 1> single = sb::grad(bowl, xt::xtensor<float, 1>{1, 2});
  BOOST_TEST(same(single, Array{2, 4}));
  BOOST_TEST(sb::grad(bowl, Tensor(single)).dtype() == sb::DType::float32);
  BOOST_TEST(
      same(sb::grad([](const Tensor& x) { return sum(x / 2); }, Indices{1, 2}), Array{0.5, 0.5}));

  const auto objective = [](const Params& p) { return p["scale"] * bowl(p["x"]); };
  const auto [value, gradient] =
      sb::value_and_grad(objective, Params{{"x", Array{1, 2}}, {"scale", 3}});
  BOOST_TEST(value == 15);
  BOOST_TEST(same(gradient["x"], Array{6, 12}));
  BOOST_TEST(same(gradient["scale"], 5));
}

BOOST_AUTO_TEST_CASE(a_result_may_be_constant_an_input_or_ignore_one) {
  const Params start{{"used", 2.0}, {"unused", Array{1, 2}}};
  const Params gradient = sb::grad([](const Params& p) { return p["used"]; }, start);
  BOOST_TEST(same(gradient["used"], 1));
  BOOST_TEST(same(gradient["unused"], Array{0, 0}));
  BOOST_TEST(sb::value_and_grad([](const Params&) { return 7.0; }, start).value == 7);
  Tensor pending = sum(Tensor(Array{1, 2}));
  BOOST_TEST(sb::value_and_grad([&](const Params&) { return pending; }, start).value == 3);
}

BOOST_AUTO_TEST_CASE(two_blocks_with_one_value_get_their_own_gradients) {
  const Tensor shared = Array{1, 2};
  const auto objective = [&](const Params& p) { return sum(p["a"] * 3 + p["b"] * shared); };
  const Params gradient = sb::grad(objective, Params{{"a", shared}, {"b", shared}});
  BOOST_TEST(same(gradient["a"], Array{3, 3}));
  BOOST_TEST(same(gradient["b"], Array{1, 2}));
}

BOOST_AUTO_TEST_CASE(branches_loops_and_captures_are_those_of_each_call) {
  double weight = 2;
  const auto objective = [&](Tensor x) {
    while (sum(x) < 10) {
      x = x * weight;
    }
    return sum(x);
  };
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{4, 4}));
  BOOST_TEST(same(sb::grad(objective, Array{1, 5}), Array{2, 2}));
  weight = 7;
  BOOST_TEST(same(sb::grad(objective, Array{1, 5}), Array{7, 7}));
}

BOOST_AUTO_TEST_CASE(a_gradient_is_cut_only_by_detach) {
  const Array x{1, 2};
  BOOST_TEST(
      refuses([&] { return sb::grad([](const Tensor& w) { return sum(w) / bowl(w).item(); }, x); },
              {"item", "sb::detach"}));
  BOOST_TEST(refuses([&] { return sb::grad([](const Tensor& w) { return bowl(w.array()); }, x); },
                     {"array", "sb::detach"}));
  BOOST_TEST(same(sb::grad([](const Tensor& w) { return sum(w) * detach(bowl(w)).item(); }, x),
                  Array{5, 5}));
  BOOST_TEST(same(sb::grad([](const Tensor& w) { return sum(w * detach(w)); }, x), x));
}

BOOST_AUTO_TEST_CASE(printing_inside_an_objective_changes_nothing) {
  std::string printed;
  const auto objective = [&](const Tensor& x) {
    const Tensor cubes = x * x * x;
    Tensor total = sum(cubes);
    printed = fmt::format("{} {}", cubes, total);
    return total;
  };
  for (const double scale : {1.0, 2.0}) {
    const auto [value, gradient] = sb::value_and_grad(objective, Array{scale, 2});
    BOOST_TEST(value == scale * scale * scale + 8);
    BOOST_TEST(same(gradient, Array{3 * scale * scale, 12}));
  }
  BOOST_TEST(printed == "{8, 8} 16");
}

BOOST_AUTO_TEST_CASE(the_call_after_an_exception_is_right) {
  const auto throws = [](const Tensor& x) -> Tensor { throw std::range_error(to_string(x * x)); };
  BOOST_CHECK_THROW(sb::grad(throws, Array{1, 2}), std::range_error);
  BOOST_TEST(refuses([] { return sb::grad([](const Tensor& x) { return x * x; }, Array{1, 2}); },
                     {"(2)", "one number", "sum"}));
  BOOST_TEST(same(sb::grad(bowl, Array{1, 2}), Array{2, 4}));
}

BOOST_AUTO_TEST_CASE(a_value_that_outlives_its_recording_is_a_constant) {
  Tensor kept;
  Tensor kept_input;
  const auto first = [&](const Tensor& x) {
    kept = exp(0 * x) + x;
    kept_input = x;
    return bowl(x);
  };
  static_cast<void>(sb::grad(first, Array{1, 2}));
  const auto second = [&](const Tensor& x) { return sum(x * kept * kept_input); };
  BOOST_TEST(same(sb::grad(second, Array{5, 5}), Array{2, 6}));
  BOOST_TEST(same(kept, Array{2, 3}));
}

BOOST_AUTO_TEST_CASE(an_inner_gradient_keeps_its_dependence_on_the_outer_variable) {
  // x * d/dy (x y y) at y = 2 is 4 x^2.
  const auto outer = [](const Tensor& x) {
    return x * sb::grad([&](const Tensor& y) { return x * y * y; }, Tensor(2.0));
  };
  BOOST_TEST(sb::grad(outer, Tensor(3.0)).item() == 24);

  // d/dx [x * d/dy (x + y) at y = x] is 1, not 2.
  const auto confusing = [](const Tensor& x) {
    return x * sb::grad([&](const Tensor& y) { return x + y; }, x);
  };
  BOOST_TEST(sb::grad(confusing, Tensor(3.0)).item() == 1);

  const auto as_plain_numbers = [](const Tensor& x) {
    return x * sb::grad([&](const Tensor& y) { return sum(x * y); }, Array{1})(0);
  };
  BOOST_TEST(refuses([&] { return sb::grad(as_plain_numbers, Tensor(3.0)); }, {"sb::detach"}));
}

BOOST_AUTO_TEST_CASE(an_outer_value_that_an_inner_objective_detaches_is_fresh_on_each_call) {
  const auto inner = [](const Params& p) { return sum(detach(p["a"])) * square(p["b"]); };
  const auto outer = [&](const Tensor& x) {
    return sum(x) * sb::grad(inner, Params{{"a", x}, {"b", 1.0}})["b"];
  };
  for (const double x : {1, 2, 3}) {
    BOOST_TEST(sb::grad(outer, Tensor(x)).item() == 2 * x);
    BOOST_TEST(same(sb::grad(outer, Array{x, 1}), Array{2 * x + 2, 2 * x + 2}));
  }
}

BOOST_AUTO_TEST_CASE(derivatives_nest_to_any_depth) {
  std::function<Tensor(const Tensor&)> function = [](const Tensor& x) { return pow(x, 5); };
  for (const double want : {80, 160, 240, 240, 120, 0}) {
    function = [inner = function](const Tensor& x) { return sb::grad(inner, x); };
    BOOST_TEST(near(function(2.0), want));
  }
}

BOOST_AUTO_TEST_CASE(a_self_contained_gradient_may_run_inside_an_objective) {
  const auto objective = [](const Tensor& x) {
    const Tensor before = x * x;
    const Array inner = sb::grad(bowl, Array{1, 2});
    return sum(before * inner);
  };
  BOOST_TEST(same(sb::grad(objective, Array{1, 1}), Array{4, 8}));
}

BOOST_AUTO_TEST_CASE(shared_values_are_swept_once) {
  const auto doubled = [](Tensor y) {
    for (int i = 0; i < 200; ++i) {
      y = y + y;
    }
    return y;
  };
  BOOST_TEST(sb::grad(doubled, Tensor(1.0)).item() == 0x1p200);
  BOOST_TEST(doubled(1.0).item() == 0x1p200);
}

BOOST_AUTO_TEST_CASE(a_long_chain_needs_no_stack) {
  constexpr int length = 100'000;
  const auto chain = [](const Tensor& x) {
    Tensor total = x;
    for (int i = 1; i < length; ++i) {
      total += x;
    }
    return total;
  };
  double slope = 0;
  double value = 0;
  run_on_small_stack([&] {
    slope = sb::grad(chain, Tensor(1.0)).item();
    value = chain(1.0).item();
  });
  BOOST_TEST(slope == length);
  BOOST_TEST(value == length);
}

BOOST_AUTO_TEST_CASE(the_segments_of_a_long_loop_share_their_plans) {
  const auto loop = [](Tensor y) {
    for (int i = 0; i < 20'000; ++i) {
      y = tanh(0.5 * sin(y) + cos(y) * y) - 0.1;  // seven operations, which divide no segment
    }
    return y;
  };
  sb::clear_plan_cache();
  static_cast<void>(sb::grad(loop, Tensor(1.0)));
  BOOST_TEST(sb::plan_cache_counters().misses <= 8U);
}

BOOST_AUTO_TEST_CASE(a_recording_that_is_cut_into_segments_keeps_every_term_at_every_order) {
  // With y = x^2, each step adds y x through tensors, and some add x^3 through Scalars too.
  constexpr int steps = 30'000;
  const auto cubes = [](const Tensor& x) {
    const Tensor y = square(x);
    Tensor total = 0.0;
    sb::Scalar aside = 0;
    for (int i = 0; i < steps; ++i) {
      total += y * x;
      if (i % 10'000 == 0) {
        aside += sb::Scalar(y) * sb::Scalar(x);
      }
    }
    return total + aside;
  };
  const auto [value, slope] = sb::value_and_grad(cubes, Tensor(2.0));
  BOOST_TEST(same(value, 8 * (steps + 3)));
  BOOST_TEST(same(slope, 12 * (steps + 3)));
  BOOST_TEST(same(sb::hessian(cubes, Tensor(3.0)), 18 * (steps + 3)));
  const auto self_contained = [&](const Tensor& x) { return x * x * sb::grad(cubes, Tensor(1.0)); };
  BOOST_TEST(same(sb::grad(self_contained, Tensor(1.0)), 6 * (steps + 3)));
}

BOOST_AUTO_TEST_SUITE_END()
