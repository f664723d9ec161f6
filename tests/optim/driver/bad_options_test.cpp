// Each option is checked before the objective is first called.
#include "optim/driver/runs.hpp"

using namespace by_hand;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

const Vector not_sizes{-0.5, infinity, not_a_number};
const Vector not_positive{0, -0.5, infinity, not_a_number};
const Vector not_fractions{-0.5, 1, 2, not_a_number};
const Vector not_shares{0, -0.5, 1, not_a_number};
const Vector not_factors{0, -0.5, 1.5, not_a_number};
const Vector not_epsilons{0, 1e-50, -0.5, infinity, not_a_number};
const std::vector<std::size_t> no_count{0};

Problem untouched() {
  return watched(parabola_fit(), [](View) { throw std::logic_error("evaluated"); });
}

/// `use(part)` must name the `option` and its value, for each `bad` value of that field.
template <class Part, class Field, class Value, class Use>
void check_field(Field Part::* field, const std::vector<Value>& bad, std::string_view option,
                 const Use& use) {
  for (const Value value : bad) {
    const auto attempt = [&] {
      Part part;
      part.*field = value;
      use(part);
    };
    check_refused(attempt, fmt::format("{} is {}, but must be", option, value));
  }
}

void as_method(const sb::Method& method) {
  run(untouched(), method);
}

void as_step(const sb::Step& step) {
  as_method(sb::GradientDescent{step});
}

template <class... Method>
void check_steps() {
  (check_field(&Method::step, not_positive, "step", as_method), ...);
}

template <class Method>
void check_moments(const std::string& name) {
  check_field(&Method::beta1, not_fractions, name + ": beta1", as_method);
  check_field(&Method::beta2, not_fractions, name + ": beta2", as_method);
  check_field(&Method::epsilon, not_epsilons, name + ": epsilon", as_method);
}

template <class Search>
void check_conditions(const std::string& name) {
  check_field(&Search::c1, Vector{0, -0.5, Search{}.c2, not_a_number}, name + ": c1", as_step);
  check_field(&Search::c2, not_shares, name + ": c2", as_step);
}

template <class Options>
void check_shared_options() {
  const auto start = [](const Options& options) { optimize(untouched(), sb::Adam{}, options); };
  const auto clip = [&](sb::Clipping clipping) { start({.clipping = clipping}); };
  const auto save = [&](const sb::Checkpointing& saving) { start({.checkpoint = saving}); };
  const auto stop = [&](const sb::Stopping& rules) { start({.stop = rules}); };
  const auto wait = [&](sb::Patience patience) {
    start({.early_stopping = {[](const Vector& x) { return x[0]; }, Vector(3), patience}});
  };
  const Vector no_limits{0, -0.5, not_a_number};
  check_field(&Options::max_evaluations, no_count, "max_evaluations", start);
  check_field(&Options::max_seconds, no_limits, "max_seconds", start);
  check_field(&sb::Clipping::norm, no_limits, "Clipping: norm", clip);
  check_field(&sb::Clipping::element, no_limits, "Clipping: element", clip);
  check_field(&sb::Checkpointing::every_seconds, Vector{-1, not_a_number}, "every_seconds", save);
  check_field(&sb::Checkpointing::every_steps, no_count, "every_steps", save);
  check_field(&sb::SmallGradient::norm, not_sizes, "SmallGradient: norm", stop);
  check_field(&sb::SmallStep::length, not_sizes, "SmallStep: length", stop);
  check_field(&sb::SmallDecrease::decrease, not_sizes, "SmallDecrease: decrease", stop);
  check_field(&sb::Patience::patience, no_count, "EarlyStopping: patience", wait);
  check_field(&sb::Patience::least_gain, not_sizes, "EarlyStopping: least_gain", wait);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bad_options)

BOOST_AUTO_TEST_CASE(of_methods) {
  check_steps<sb::GradientDescent, sb::Momentum, sb::SGD, sb::Nesterov, sb::AdaGrad, sb::RMSProp,
              sb::AdaDelta, sb::Adam, sb::AdamW, sb::AMSGrad, sb::ConjugateGradient,
              sb::ProximalGradient, sb::BFGS, sb::LBFGS, sb::Newton>();
  check_field(&sb::Momentum::momentum, not_fractions, "Momentum: momentum", as_method);
  check_field(&sb::SGD::momentum, not_fractions, "SGD: momentum", as_method);
  check_field(&sb::Nesterov::momentum, not_fractions, "Nesterov: momentum", as_method);
  check_field(&sb::AdaGrad::epsilon, not_epsilons, "AdaGrad: epsilon", as_method);
  check_field(&sb::RMSProp::decay, not_fractions, "RMSProp: decay", as_method);
  check_field(&sb::RMSProp::epsilon, not_epsilons, "RMSProp: epsilon", as_method);
  check_field(&sb::AdaDelta::decay, not_fractions, "AdaDelta: decay", as_method);
  check_field(&sb::AdaDelta::epsilon, not_epsilons, "AdaDelta: epsilon", as_method);
  check_moments<sb::Adam>("Adam");
  check_moments<sb::AdamW>("AdamW");
  check_moments<sb::AMSGrad>("AMSGrad");
  check_field(&sb::AdamW::weight_decay, not_sizes, "AdamW: weight_decay", as_method);
  check_field(&sb::NewtonCG::radius, not_positive, "NewtonCG: radius", as_method);
}

BOOST_AUTO_TEST_CASE(of_line_searches) {
  check_conditions<sb::Wolfe>("Wolfe");
  check_conditions<sb::GoldsteinArmijo>("GoldsteinArmijo");
  check_conditions<sb::ApproximateWolfe>("ApproximateWolfe");
  check_field(&sb::ApproximateWolfe::c1, Vector{0.5}, "ApproximateWolfe: c1", as_step);
  check_field(&sb::ApproximateWolfe::noise, not_sizes, "ApproximateWolfe: noise", as_step);
  check_field(&sb::Backtracking::c1, not_shares, "Backtracking: c1", as_step);
  check_field(&sb::Backtracking::shrink, not_shares, "Backtracking: shrink", as_step);
  check_field(&sb::Backtracking::initial, not_positive, "Backtracking: initial", as_step);
  check_field(&sb::BarzilaiBorwein::memory, no_count, "BarzilaiBorwein: memory", as_step);
  check_field(&sb::Bracketing::tolerance, not_shares, "Bracketing: tolerance", as_step);
}

BOOST_AUTO_TEST_CASE(of_schedules) {
  check_field(&sb::InverseSqrt::initial, not_positive, "InverseSqrt: initial", as_step);
  check_field(&sb::InverseTime::initial, not_positive, "InverseTime: initial", as_step);
  check_field(&sb::StepDecay::initial, not_positive, "StepDecay: initial", as_step);
  check_field(&sb::StepDecay::factor, not_factors, "StepDecay: factor", as_step);
  check_field(&sb::StepDecay::every, no_count, "StepDecay: every", as_step);
  check_field(&sb::ExponentialDecay::initial, not_positive, "ExponentialDecay: initial", as_step);
  check_field(&sb::ExponentialDecay::factor, not_factors, "ExponentialDecay: factor", as_step);
  check_field(&sb::CosineDecay::initial, not_positive, "CosineDecay: initial", as_step);
  check_field(&sb::CosineDecay::steps, no_count, "CosineDecay: steps", as_step);
  check_field(&sb::CosineDecay::last, not_sizes, "CosineDecay: last", as_step);
  check_field(&sb::WarmUp::then, not_positive, "WarmUp: then", as_step);
  check_refused([] { as_step(sb::WarmUp{5, sb::StepDecay{.every = 0}}); }, "every is 0");
  check_refused([] { as_step(sb::Scheduled(-0.5)); }, "step is -0.5");
}

BOOST_AUTO_TEST_CASE(of_runs) {
  check_shared_options<sb::Options>();
  check_shared_options<sb::BatchOptions>();
  check_field(&sb::Options::tolerance, not_fractions, "tolerance",
              [](const sb::Options& options) { run(untouched(), sb::LBFGS{}, options); });
}

BOOST_AUTO_TEST_CASE(that_do_not_suit_a_search) {
  for (const Named& search : searching_methods()) {
    check_refused([&] { optimize(untouched(), search.method, sb::BatchOptions{}); },
                  "over mini-batches");
    check_refused([&] { run(untouched(), search.method, {.clipping = {.norm = 1}}); },
                  "clipping needs");
  }
}

BOOST_AUTO_TEST_CASE(a_momentum_that_reaches_one_later_is_refused_then) {
  const sb::WarmUp rising{.steps = 4, .then = 1.0};
  check_refused([&] { run(parabola_fit(), sb::Adam{.beta1 = rising}); }, "beta1 at t = 3 is 1");
  check_refused([&] { run(parabola_fit(), sb::Nesterov{.momentum = rising}); }, "at t = 3 is 1");
}

BOOST_AUTO_TEST_SUITE_END()
