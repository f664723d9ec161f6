#include <switchback/optim.hpp>

#include "support/tensors.hpp"

using namespace support;

namespace {

/// The allowed point nearest to `target`.
sb::Result<Params> project(const Tensor& target, const Tensor& start, sb::Constraint constraint) {
  const auto distance = [&](const Params& p) { return sum(square(p["x"] - target)); };
  auto result = sb::minimize(distance, Params{{"x", start, constraint}});
  BOOST_TEST(result.converged(), result);
  return result;
}

Verdict projects_to(const Tensor& target, const Tensor& start, sb::Constraint constraint,
                    const Tensor& want) {
  return near(project(target, start, constraint).x["x"], want, 1e-6, 1);
}

Tensor normal_loss(const Params& p, const Tensor& sample) {
  return mean(log(p["sigma"]) + 0.5 * square((sample - p["mu"]) / p["sigma"]));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(constraints)

BOOST_AUTO_TEST_CASE(a_scale_is_found_across_many_orders_of_magnitude) {
  for (const double unit : {1e-9, 1e-3, 1.0, 1e6}) {
    const Tensor sample = unit * Array{1, 2, 3, 6};
    const auto fit = sb::minimize([&](const Params& p) { return normal_loss(p, sample); },
                                  Params{{"mu", 0.0}, {"sigma", 1.0, sb::positive}});
    BOOST_TEST(fit.converged(), fit);
    BOOST_TEST(near(fit.x["mu"], 3 * unit, 1e-6));
    BOOST_TEST(near(fit.x["sigma"], std::sqrt(3.5) * unit, 1e-6));
  }
}

BOOST_AUTO_TEST_CASE(bounds_clip_the_minimum_and_leave_one_inside_alone) {
  const Array target{-5, 0.25, 3, 40};
  const Array start{1, 1, 1, 1};
  BOOST_TEST(projects_to(target, start, sb::positive, Array{0, 0.25, 3, 40}));
  BOOST_TEST(projects_to(target, start, sb::lower_bound(0.5), Array{0.5, 0.5, 3, 40}));
  BOOST_TEST(projects_to(target, start, sb::upper_bound(4), Array{-5, 0.25, 3, 4}));
  BOOST_TEST(projects_to(target, start, sb::interval(-1, 4), Array{-1, 0.25, 3, 4}));
  BOOST_TEST(projects_to(target, start, sb::interval(-1e6, 1e6), target));
  BOOST_TEST(projects_to(target, start, sb::interval(-inf, inf), target));
}

BOOST_AUTO_TEST_CASE(a_distant_bound_costs_no_digits) {
  const auto valley = [](const Params& p) {
    return square(1 - p["x"][0]) + 100 * square(p["x"][1] - square(p["x"][0]));
  };
  for (const sb::Constraint wide :
       {sb::interval(-1e20, 1e20), sb::interval(-1e20, 2), sb::interval(-1e308, 1e308),
        sb::lower_bound(-1e12), sb::lower_bound(-1e30), sb::upper_bound(1e6)}) {
    const auto fit = sb::minimize(valley, Params{{"x", Array{-1.2, 1}, wide}});
    BOOST_TEST(fit.converged(), wide.lower << ' ' << fit);
    BOOST_TEST(near(fit.x["x"], Array{1, 1}, 1e-6));
  }
  BOOST_TEST(near(project(0.3F, 1.0F, sb::interval(-1e6, 1e6)).x["x"], 0.3, 1e-4));
  BOOST_TEST(near(project(0.3F, 1.0F, sb::lower_bound(-1e300)).x["x"], 0.3, 1e-4));
  BOOST_TEST(projects_to(-2e6, 1.0, sb::lower_bound(-1e6), -1e6));
}

BOOST_AUTO_TEST_CASE(the_objective_never_sees_a_bound) {
  const auto objective = [](const Params& p) {
    BOOST_TEST_REQUIRE(static_cast<bool>(p["a"] > 0 && p["b"] > 1 && p["b"] < 2 && p["c"] < -3));
    return p["a"] - p["b"] - p["c"];
  };
  const auto fit = sb::minimize(objective, Params{{"a", 5.0, sb::positive},
                                                  {"b", 1.5F, sb::interval(1, 2)},
                                                  {"c", -9, sb::upper_bound(-3)}});
  BOOST_TEST(near(fit.value, 1, 1e-6));
  BOOST_TEST((fit.x["b"].dtype() == sb::DType::float32));
}

BOOST_AUTO_TEST_CASE(each_row_of_a_simplex_is_projected_on_its_own) {
  const Array target{{0.2, 0.3, 0.5}, {1, 0.6, -2}, {-1, -1, 9}, {9, 0, 0}};
  const Array want{{0.2, 0.3, 0.5}, {0.7, 0.3, 0}, {0, 0, 1}, {1, 0, 0}};
  BOOST_TEST(projects_to(target, sb::full({4, 3}, 1. / 3), sb::simplex, want));
}

BOOST_AUTO_TEST_CASE(an_order_pools_neighbours_that_break_it) {
  BOOST_TEST(projects_to(Array{-2, 3, 1, 7, 9, 5}, Array{0, 1, 2, 3, 4, 5}, sb::ordered,
                         Array{-2, 2, 2, 7, 7, 7}));
  BOOST_TEST(projects_to(Array{1, 2, 4}, Array{1, 2.5, 2.5}, sb::ordered, Array{1, 2, 4}));
  BOOST_TEST(projects_to(Array{1, 2, 4}, Array{0, 0, 0}, sb::ordered, Array{1, 2, 4}));
}

BOOST_AUTO_TEST_CASE(a_covariance_is_that_of_the_sample) {
  const Array scatter{{400, 3, -8}, {3, 0.5, 0.1}, {-8, 0.1, 2}};
  const auto loss = [&](const Params& p) { return logdet(p["S"]) + trace(solve(p["S"], scatter)); };
  const auto fit = sb::minimize(loss, Params{{"S", sb::eye(3), sb::positive_definite}});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(near(fit.x["S"], scatter, 1e-5));
  BOOST_TEST(same(fit.x["S"], transpose(fit.x["S"])));
}

BOOST_AUTO_TEST_CASE(a_negative_eigenvalue_is_cut_to_zero) {
  // The first has the eigenvalues 3 and -1, along (1, 1) and (1, -1).
  const Array target{{{1, 2}, {2, 1}}, {{2, 1}, {1, 3}}};
  const Array want{{{1.5, 1.5}, {1.5, 1.5}}, {{2, 1}, {1, 3}}};
  BOOST_TEST(projects_to(target, broadcast(sb::eye(2), {2, 2, 2}), sb::positive_definite, want));
}

BOOST_AUTO_TEST_CASE(a_fixed_block_stays_and_still_has_a_slope) {
  const auto loss = [](const Params& p) { return normal_loss(p, Array{1, 2, 3, 6}); };
  Params start{{"mu", 1.0, sb::fixed}, {"sigma", 1.0, sb::positive}};
  const auto held = sb::minimize(loss, start);
  BOOST_TEST(same(held.x["mu"], 1));
  BOOST_TEST(near(held.x["sigma"], std::sqrt(7.5), 1e-6));
  BOOST_TEST(near(held.gradient["mu"], -2 / 7.5, 1e-6));

  start = held.x;
  start.constrain("mu", {});
  BOOST_TEST((start.constraint("sigma") == sb::positive));
  BOOST_TEST(near(sb::minimize(loss, start).x["mu"], 3, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_result_history_and_callback_are_on_the_natural_scale) {
  double seen = 0;
  const auto fit = sb::maximize(
      [](const Params& p) { return -square(p["x"]); }, Params{{"x", 9.0, sb::lower_bound(2)}},
      {.history = true, .callback = [&](const sb::Progress& at) { seen = at.x[0]; }});
  BOOST_TEST(near(fit.history.front().x["x"], 9));
  BOOST_TEST(near(seen, 2, 1e-9));
  BOOST_TEST(near(fit.gradient["x"], -4, 1e-9));
}

BOOST_AUTO_TEST_CASE(mini_batches_keep_to_the_constraints) {
  const Tensor sample = 3 + 2 * sb::Random(1).normal({2000});
  const auto loss = sb::mean_over(
      2000, [&](const Params& p, const Tensor& rows) { return normal_loss(p, sample[rows]); });
  const auto fit = sb::minimize(loss, Params{{"mu", 0.0}, {"sigma", 1.0, sb::positive}},
                                sb::SGD{.step = 0.02}, {.epochs = 40});
  BOOST_TEST(near(fit.x["sigma"], sqrt(mean(square(sample - mean(sample)))), 0.1));
}

BOOST_AUTO_TEST_CASE(a_likelihood_without_a_maximum_does_not_converge) {
  const auto fit = sb::minimize([](const Params& p) { return normal_loss(p, Array{2, 2}); },
                                Params{{"mu", 2.0, sb::fixed}, {"sigma", 1.0, sb::positive}});
  BOOST_TEST(!fit.converged(), fit);
  const auto from = [](auto objective, sb::Constraint constraint) {
    return sb::maximize(objective, Params{{"x", 2.0, constraint}});
  };
  BOOST_TEST(
      !from([](const Params& p) { return -log(p["x"] - 1); }, sb::lower_bound(1)).converged());
  BOOST_TEST(
      !from([](const Params& p) { return 1 / (3 - p["x"]); }, sb::interval(0, 3)).converged());
  for (const double start : {0.3, 0.9, 0.99, 0.9999}) {
    const auto beta = [](const Params& p) { return log(p["x"]) - 0.5 * log(1 - p["x"]); };
    const auto threshold = [](const Params& p) { return log(p["x"] - 100); };
    BOOST_TEST(!sb::maximize(beta, Params{{"x", start, sb::interval(0, 1)}}).converged());
    BOOST_TEST(
        !sb::minimize(threshold, Params{{"x", 101 - start, sb::lower_bound(100)}}).converged());
  }
  // A steep edge that has a bottom, and a bound that keeps clear of the pole.
  BOOST_TEST(from([](const Params& p) { return -sqrt(p["x"]); }, sb::positive).converged());
  BOOST_TEST(from([](const Params& p) { return -log(p["x"]); }, sb::lower_bound(1e-6)).converged());
}

BOOST_AUTO_TEST_CASE(a_start_outside_its_constraint_is_refused_by_name) {
  const auto refused = [](const Tensor& start, sb::Constraint constraint, std::string_view words) {
    return refuses([&] { return project(0, start, constraint); }, {"\"x\"", words});
  };
  BOOST_TEST(refused(Array{1, 0}, sb::positive, "be above 0, but its value at (1) is 0"));
  BOOST_TEST(refused(not_a_number, sb::interval(0, 1), "between 0 and 1, but its value is nan"));
  BOOST_TEST(refused(Array{0.5, 0.75}, sb::simplex, "its sum is 1.25"));
  BOOST_TEST(refused(1.0, sb::simplex, "it has the shape ()"));
  BOOST_TEST(refused(Array{1, 3, 2}, sb::ordered, "the rise at (1) is -1"));
  BOOST_TEST(refused(Array{{1, 2}, {2, 1}}, sb::positive_definite, "positive definite"));
  BOOST_TEST(refuses([] { return sb::interval(2, 1); }, {"interval", "between 2 and 1"}));
}

BOOST_AUTO_TEST_SUITE_END()
