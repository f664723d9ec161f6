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
