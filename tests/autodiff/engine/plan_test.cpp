#include <functional>

#include "support/tensors.hpp"

using namespace support;

BOOST_AUTO_TEST_SUITE(plans)

BOOST_AUTO_TEST_CASE(new_numbers_data_and_offsets_reuse_the_plan) {
  const Array table = xt::arange<double>(10);
  sb::clear_plan_cache();
  for (int i = 0; i < 5; ++i) {
    const Tensor data = Array(table * i);
    const auto objective = [&](const Tensor& w) {
      return (i + 1) * sum(w * view(data, xt::range(i, i + 2)));
    };
    const double weight = (i + 1) * i;
    BOOST_TEST(same(sb::grad(objective, Array{1, 1}), Array{weight * i, weight * (i + 1)}));
  }
  BOOST_TEST(sb::plan_cache_counters().misses == 1);
  BOOST_TEST(sb::plan_cache_counters().hits == 4);
}

BOOST_AUTO_TEST_CASE(graphs_that_differ_only_in_wiring_do_not_share_a_plan) {
  const Tensor a = Array{2, 3};
  const Tensor b = Array{5, 7};
  const auto gradient = [](const Tensor& left, const Tensor& right) {
    return sb::grad([&](const Tensor& x) { return sum(x * left * right); }, Array{1, 1});
  };
  BOOST_TEST(same(gradient(a, a), Array{4, 9}));
  BOOST_TEST(same(gradient(a, b), Array{10, 21}));

  const Tensor square = Array{{1, 2}, {3, 4}};
  BOOST_TEST(same(sum(square, 0), Array{4, 6}));
  BOOST_TEST(same(sum(square, 1), Array{3, 7}));
}

BOOST_AUTO_TEST_CASE(a_call_that_nearly_repeats_an_earlier_one_gets_its_own_plan) {
  using X = const Tensor&;
  const Tensor a = Array{{2, 3}, {5, 7}};
  const Tensor b = Array{{1, 0}, {4, 1}};
  const auto squares = [](X x, bool is_shared) {
    const Tensor y = x + x;
    return sum(y * (is_shared ? y : x + x));
  };
  const std::vector<std::pair<std::function<Tensor(X)>, Array>> cases{
      {[&](X x) { return sum(x * a * a); }, {{4, 9}, {25, 49}}},
      {[&](X x) { return sum(x * a * b); }, {{2, 0}, {20, 7}}},
      {[&](X x) { return sum(x * a * x); }, {{4, 6}, {10, 14}}},
      {[&](X x) { return sum(x * a + b); }, {{2, 3}, {5, 7}}},
      {[&](X x) { return sum(x * a * Array{1, 2}); }, {{2, 6}, {5, 14}}},
      {[&](X x) { return sum(x * a * detach(x)); }, {{2, 3}, {5, 7}}},
      {[&](X x) { return sum(sum(x, 0) * Array{1, 2}); }, {{1, 2}, {1, 2}}},
      {[&](X x) { return sum(sum(x, 1) * Array{1, 2}); }, {{1, 1}, {2, 2}}},
      {[&](X x) { return squares(x, true); }, {{8, 8}, {8, 8}}},
      {[&](X x) { return squares(x, false); }, {{8, 8}, {8, 8}}},
  };
  const Array ones{{1, 1}, {1, 1}};
  for (const auto& [earlier, unused] : cases) {
    for (const auto& [later, expected] : cases) {
      for (const bool forgets_plans : {false, true}) {
        static_cast<void>(sb::grad(earlier, ones));
        if (forgets_plans) {
          sb::clear_plan_cache();
        }
        BOOST_TEST(same(sb::grad(later, ones), expected));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_cache_is_bounded) {
  sb::clear_plan_cache();
  for (std::size_t size = 1; size <= 3000; ++size) {
    BOOST_TEST_REQUIRE(sum(sb::broadcast(1.0, {size})).item() == static_cast<double>(size));
  }
  BOOST_TEST(sb::plan_cache_counters().plans <= 1024);
}

BOOST_AUTO_TEST_CASE(a_loop_that_branches_on_each_step_computes_each_step_once) {
  // Recomputing from the start would need a new, longer plan for each step.
  sb::clear_plan_cache();
  const auto objective = [](Tensor x) {
    for (int i = 0; i < 500; ++i) {
      x = sum(x) > 0 ? -x : x * -1.0;
    }
    return sum(x * x);
  };
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{2, 4}));
  BOOST_TEST(sb::plan_cache_counters().misses < 10);
}

BOOST_AUTO_TEST_SUITE_END()
