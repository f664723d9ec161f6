// Each update rule against its published form. The long literals were worked out from those
// formulas in 50-digit decimal arithmetic.
#include <numeric>

#include "optim/driver/runs.hpp"

using namespace by_hand;
using boost::test_tools::per_element;

namespace {

/// x^4/4 + x^2/2 + x y + 2 y^2 - c x from (2, 1), where c is the mean of the rows, from 0 to 9.
Problem quartic() {
  const auto f = [](View point, Rows rows, std::span<double> gradient) {
    const double c =
        std::accumulate(rows.begin(), rows.end(), 0.0) / static_cast<double>(rows.size());
    const double x = point[0];
    const double y = point[1];
    gradient[0] = x * x * x + x + y - c;
    gradient[1] = x + 4 * y;
    return x * x * x * x / 4 + x * x / 2 + x * y + 2 * y * y - c * x;
  };
  return {.objective = f, .start = point({2, 1}), .examples = 10};
}

Vector after(std::size_t steps, const sb::Method& method, const sb::Penalty& penalty = {}) {
  return run(quartic(), method, {.max_iterations = steps, .penalty = penalty}).x;
}

/// After five steps on all the rows, and after three batches whose means are 5, 3.5 and 5.5.
void check_steps(const sb::Method& method, const Vector& whole, const Vector& batched,
                 sb::Clipping clipping = {}) {
  const sb::BatchOptions epoch{.epochs = 1, .batch_size = 4, .seed = 7, .clipping = clipping};
  BOOST_TEST(run(quartic(), method, {.max_iterations = 5, .clipping = clipping}).x == whole,
             per_element());
  BOOST_TEST(optimize(quartic(), method, epoch).x == batched, per_element());
}

Vector steps_of(const Problem& task, const sb::Method& method, std::size_t count) {
  Vector steps;
  const auto note = [&](const sb::Progress& progress) { steps.push_back(progress.step); };
  run(task, method, {.max_iterations = count, .callback = note});
  return steps;
}

void check_schedule(const sb::Step& schedule, const Vector& steps) {
  const Problem slope = curve([](double x) { return -x; }, [](double) { return -1.0; }, 0);
  BOOST_TEST(steps_of(slope, sb::GradientDescent{schedule}, steps.size()) == steps, per_element());
}

/// Notes the present and the previous slope that it is shown.
struct Witness {
  Vector* seen;

  void direction(const sb::Iterate& at, std::span<double> p) const {
    seen->assign(at.gradient.begin(), at.gradient.end());
    seen->insert(seen->end(), at.previous_gradient.begin(), at.previous_gradient.end());
    std::ranges::transform(at.gradient, p.begin(), std::negate());
  }
};

const sb::ExponentialDecay fading{.initial = 0.9, .factor = 0.5};

}  // namespace

BOOST_AUTO_TEST_SUITE(update_rules, *boost::unit_test::tolerance(1e-12))

BOOST_AUTO_TEST_CASE(nesterov_stands_at_the_look_ahead_point) {
  check_steps(sb::Nesterov{0.1, 0.5}, {1.5269319720736476, -0.43192176425074263},
              {1.5493937369441937, -0.3868025});
}

BOOST_AUTO_TEST_CASE(a_momentum_follows_its_schedule) {
  check_steps(sb::Nesterov{sb::InverseTime{0.1}, fading}, {1.1357143525945055, -0.2781733402744588},
              {1.0561712002885537, -0.28791634255});
  check_steps(sb::Momentum{0.1, fading}, {1.490667787567182, -0.35151787886334845},
              {1.2979217142784, -0.33281});
  check_steps(sb::Adam{sb::InverseTime{0.25}, fading, 0.5, 0.01},
              {1.521872207748049, 0.4547095030308172}, {1.596979806942876, 0.557626068419196});
}

BOOST_AUTO_TEST_CASE(adagrad_sums_the_squares) {
  check_steps(sb::AdaGrad{0.5, 0.01}, {1.4443607972530674, -0.11673581890399432},
              {1.4622153466617867, 0.08921178088769798});
}

BOOST_AUTO_TEST_CASE(rmsprop_averages_the_squares) {
  check_steps(sb::RMSProp{0.25, 0.75, 0.01}, {1.465472838119198, -0.21879988129041117},
              {1.4879715424551785, 0.034001491112384485});
}

BOOST_AUTO_TEST_CASE(adadelta_averages_its_moves_too) {
  check_steps(sb::AdaDelta{0.5, 0.75, 0.01}, {1.5927288651167713, 0.5039881589113387},
              {1.727596912157585, 0.6959994672483821});
}

BOOST_AUTO_TEST_CASE(adam_corrects_both_averages) {
  check_steps(sb::Adam{0.25, 0.75, 0.5, 0.01}, {1.046667938882264, -0.321074461985034},
              {1.2812684122029205, 0.23563996485715147});
  check_steps(sb::Adam{}, {1.9950009447297905, 0.995000362975487},
              {1.997012501666423, 0.9970000799698888});
}

BOOST_AUTO_TEST_CASE(adamw_keeps_the_decay_out_of_the_averages) {
  check_steps(sb::AdamW{0.25, 0.75, 0.5, 0.01, 0.125}, {0.9895250866554264, -0.387666565767218},
              {1.160686100487732, 0.16683944825433072});
}

BOOST_AUTO_TEST_CASE(amsgrad_divides_by_the_largest_average) {
  check_steps(sb::AMSGrad{0.25, 0.75, 0.5, 0.01}, {1.221916735913403, -0.10322315980525369},
              {1.3439576030299836, 0.26330205653811556});
}

BOOST_AUTO_TEST_CASE(clipping_limits_the_elements_and_then_the_norm) {
  check_steps(sb::Momentum{0.1, 0.5}, {1.5852668288647973, -0.5629984124849688},
              {1.178918376521114, -0.4252794758637193}, {.norm = 6, .element = 5});
}

BOOST_AUTO_TEST_CASE(a_direction_sees_the_previous_gradient_clipped_as_well) {
  // x^2 at 4 and 1 has the slopes 8 and 2.
  for (const sb::Clipping clipping : {sb::Clipping{.norm = 3}, {.element = 3}}) {
    Vector seen;
    const auto result =
        run(bowl({1}, {4}), {Witness{&seen}, 1}, {.max_iterations = 2, .clipping = clipping});
    BOOST_TEST(seen == (Vector{2, 3}), per_element());
    BOOST_TEST(result.gradient[0] == -2.0);
  }
}

BOOST_AUTO_TEST_CASE(conjugate_gradients_never_take_a_negative_beta) {
  // The betas are -0.207, 0.545, 0.341 and 1.347.
  const auto step = [](std::size_t t) { return t % 4 == 0 ? 0.0625 : 0.25; };
  BOOST_TEST(
      after(5, sb::ConjugateGradient{step}) == (Vector{1.7191131454651702, -0.38905719933290644}),
      per_element());
}

BOOST_AUTO_TEST_CASE(conjugate_gradients_solve_a_quadratic_in_a_step_for_each_element) {
  const sb::ConjugateGradient exact{sb::Wolfe{1e-12, 1e-10}};
  for (const double x : run(bowl({1, 5, 30}, {3, 2, 1}), exact, {.max_iterations = 3}).x) {
    BOOST_TEST(std::abs(x) < 1e-8);
  }
}

BOOST_AUTO_TEST_CASE(proximal_steps_shrink_and_look_ahead) {
  const sb::ProximalGradient plain{.step = 0.05, .accelerated = false};
  const sb::ProximalGradient fast{.step = 0.05};
  const sb::Penalty lasso{.l1 = 1.0};
  BOOST_TEST(after(3, plain, lasso) == (Vector{1.3942991946382257, 0.1874150390625}),
             per_element());
  BOOST_TEST(after(5, plain, lasso)[0] == 1.336134385632702);
  BOOST_TEST((after(5, plain, lasso)[1] == 0));
  BOOST_TEST(after(4, fast, lasso) == (Vector{1.3176570624191766, -0.0013911873269034745}),
             per_element());
}

BOOST_AUTO_TEST_CASE(bfgs_updates_its_matrix_with_al_baalis_scaling) {
  BOOST_TEST(after(5, sb::BFGS{0.5}) == (Vector{1.4768808620356229, -0.27401256476938274}),
             per_element());
}

BOOST_AUTO_TEST_CASE(quasi_newton_methods_are_the_secant_method_in_one_dimension) {
  // For the slope x^2 - 2 the next point is (a b + 2) / (a + b): 3, 2, 8/5, 13/9, 194/137.
  const Problem cubic =
      curve([](double x) { return x * x * x / 3 - 2 * x; }, [](double x) { return x * x - 2; }, 3);
  BOOST_TEST(run(cubic, sb::BFGS{1.0}, {.max_iterations = 4}).x[0] == 194.0 / 137);
  BOOST_TEST(run(cubic, sb::LBFGS{1.0}, {.max_iterations = 4}).x[0] == 194.0 / 137);
}

// Here the Hessian comes from differences of the gradient.
BOOST_AUTO_TEST_CASE(newton_solves_with_the_hessian, *boost::unit_test::tolerance(1e-7)) {
  BOOST_TEST(after(1, sb::Newton{}) == (Vector{82.0 / 51, -41.0 / 102}), per_element());
  BOOST_TEST(after(3, sb::Newton{}) == (Vector{1.5000248257138964, -0.3750062064284741}),
             per_element());
  BOOST_TEST(after(1, sb::NewtonCG{}) == (Vector{82.0 / 51, -41.0 / 102}), per_element());
}

BOOST_AUTO_TEST_CASE(newton_goes_down_a_negative_curvature, *boost::unit_test::tolerance(1e-7)) {
  // x - g / |H| for x^2 - y^2
  BOOST_TEST(
      run(bowl({1, -1}, {2, 3}), sb::Newton{0.5}, {.max_iterations = 1}).x == (Vector{1, 4.5}),
      per_element());
}

BOOST_AUTO_TEST_CASE(a_trust_region_doubles_while_it_holds, *boost::unit_test::tolerance(1e-7)) {
  // From 10 away, by 1, 2 and 4 to its edge, and by the 3 that are left.
  const Problem round = bowl({1, 1}, {6, 8});
  BOOST_TEST(steps_of(round, sb::NewtonCG{1}, 4) == (Vector{1, 2, 4, 3}), per_element());
  BOOST_TEST(run(round, sb::NewtonCG{1}, {.max_iterations = 3}).x == (Vector{1.8, 2.4}),
             per_element());
}

BOOST_AUTO_TEST_CASE(backtracking_takes_the_first_step_that_armijo_allows) {
  const sb::GradientDescent method{sb::Backtracking{.c1 = 0.3, .shrink = 0.6, .initial = 2}};
  BOOST_TEST(steps_of(quartic(), method, 4) == (Vector{0.15552, 0.2592, 0.15552, 0.15552}),
             per_element());
  BOOST_TEST(after(4, method) == (Vector{1.5058353962324476, -0.3571954318986842}), per_element());
}

BOOST_AUTO_TEST_CASE(barzilai_borwein_steps_are_s_s_over_s_y) {
  // That is g.g / g'Hg for the gradient before, and the gradients go (3, 4), (12/5, 4/5), and on
  // in the directions (4, -3) and (16, 27).
  const Problem task = bowl({0.5, 2}, {3, 1});
  const Vector steps = steps_of(task, sb::GradientDescent{sb::BarzilaiBorwein{}}, 4);
  BOOST_TEST(steps == (Vector{0.2, 25.0 / 73, 10.0 / 13, (256.0 + 9) / (256 + 36)}), per_element());
}

BOOST_AUTO_TEST_CASE(barzilai_borwein_stays_below_the_highest_value_in_its_memory) {
  for (const std::size_t memory : {1U, 3U}) {
    const sb::GradientDescent method{sb::BarzilaiBorwein{memory}};
    const auto history = run(valley(), method, {.max_iterations = 50, .history = true}).history;
    bool has_risen = false;
    for (std::size_t t = 1; t < history.size(); ++t) {
      const auto recent = std::span(history).first(t).last(std::min(t, memory));
      BOOST_TEST(history[t].value <
                 std::ranges::max(recent, {}, &sb::Snapshot<Vector>::value).value);
      has_risen = has_risen || history[t].value > history[t - 1].value;
    }
    BOOST_TEST(has_risen == (memory > 1));
  }
}

BOOST_AUTO_TEST_CASE(approximate_wolfe_steps_meet_hager_and_zhangs_conditions) {
  const sb::ApproximateWolfe rule{.c1 = 0.3, .c2 = 0.4};
  const auto history =
      run(valley(), sb::GradientDescent{rule}, {.max_iterations = 40, .history = true}).history;
  BOOST_TEST_REQUIRE(history.size() == 41U);
  for (std::size_t t = 1; t < history.size(); ++t) {
    Vector g(2);
    Vector next(2);
    const double value = rosenbrock(history[t - 1].x, g);
    const double change = rosenbrock(history[t].x, next) - value;
    const double slope = -(g[0] * g[0] + g[1] * g[1]);
    const double next_slope = -(g[0] * next[0] + g[1] * next[1]);
    BOOST_TEST(next_slope >= 0.4 * slope);
    BOOST_TEST((change <= 0.3 * history[t].step * slope ||
                (next_slope <= -0.4 * slope && change <= 1e-6 * value)));
  }
}

BOOST_AUTO_TEST_CASE(schedules_follow_their_formulas) {
  const double wave = std::sqrt(2.0);
  check_schedule(sb::StepDecay{8, 0.5, 2}, {8, 8, 4, 4, 2});
  check_schedule(sb::ExponentialDecay{8, 0.25}, {8, 2, 0.5, 0.125});
  check_schedule(sb::CosineDecay{5, 4, 1}, {5, 3 + wave, 3, 3 - wave, 1, 1});
  check_schedule(sb::CosineDecay{4, 2}, {4, 2, 0, 0});
  check_schedule(sb::WarmUp{4, 2.0}, {0.5, 1, 1.5, 2, 2, 2});
  check_schedule(sb::WarmUp{2, sb::InverseTime{6}}, {3, 6, 6, 3, 2});
  check_schedule(sb::WarmUp{0, sb::InverseTime{6}}, {6, 3});
}

BOOST_AUTO_TEST_SUITE_END()
