#include "examples.hpp"

using namespace support;

BOOST_AUTO_TEST_SUITE(naive_bayes)

BOOST_AUTO_TEST_CASE(its_estimates_are_smoothed_counts_and_moments_which_descent_reaches) {
  const Tensor X = Array{{1, 2, 0}, {1, 4, 0}, {0, 6, 1}, {0, 1, 2}, {0, 5, 2}};
  sb::Dataset data(X, Array{0, 0, 0, 1, 1});
  data.schema.features[2].categories = {"a", "b", "c"};
  const Params exact{{"prior", Array{0.6, 0.4}},
                     {"x1 rate", Array{3.0 / 5, 1.0 / 4}},
                     {"x2 mean", Array{4, 3}},
                     {"x2 variance", Array{8.0 / 3, 4}},
                     {"x3 probabilities", Array{{3.0 / 6, 2.0 / 6, 1.0 / 6}, {0.2, 0.2, 0.6}}}};
  const sb::ModelFit direct = fit(sb::NaiveBayes{}, data);
  const sb::ModelFit descended = fit(sb::NaiveBayes{}, data, {.method = sb::LBFGS{}});
  BOOST_TEST(descended.converged());  // which is where the tape's gradient vanishes
  for (const auto& [name, values] : exact) {
    BOOST_TEST(near(direct.estimates[name], values, 1e-8));
    BOOST_TEST(near(descended.estimates[name], values, 1e-6));
  }
  const double first = 0.6 * 0.6 * std::exp(sb::normal_lpdf(3.0, 4.0, std::sqrt(8.0 / 3))) / 3;
  const double second = 0.4 * 0.25 * std::exp(sb::normal_lpdf(3.0, 3.0, 2.0)) * 0.2;
  BOOST_TEST(
      near(direct.model.probabilities(Array{{1, 3, 1}})[0][0], first / (first + second), 1e-8));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(networks)

BOOST_AUTO_TEST_CASE(a_hidden_layer_learns_what_no_line_can) {
  const Tensor X = sb::Random(1).normal({600, 2});
  const Tensor product = prod(X, 1);
  const Tensor shifted = X * Array{1000, 0.001} + 7;
  const auto [train, test] = sb::split({shifted, product > 0}, 0.25);
  BOOST_TEST(evaluate(fit(sb::MLP{{32}}, train).model, test).accuracy.value() > 0.93);
  const sb::Dataset numbers(shifted, 1e4 * product + 1e6);
  BOOST_TEST(evaluate(fit(sb::MLP{{32}}, numbers).model, numbers).r_squared.value() > 0.95);
}

BOOST_AUTO_TEST_CASE(with_no_hidden_layer_it_is_the_linear_model) {
  const Tensor X = uneven_features(50);
  const sb::Dataset data(X, noisy_scores(X));
  const sb::ModelFit found = fit(sb::MLP{.hidden = {}}, data, {.l2 = 0.1, .method = sb::LBFGS{}});
  BOOST_TEST(
      near(found.model.predict(X), fit(sb::Linear{}, data, {.l2 = 0.1}).model.predict(X), 1e-6, 1));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(distributions)

BOOST_AUTO_TEST_CASE(closed_forms_are_found_and_descent_reaches_them) {
  const Tensor counts = Array{2, 4, 4, 4, 5, 5, 7, 9};
  struct Case {
    const char* name;
    Tensor sample;
    const char* parameter;
    double estimate;
    double error;
    sb::ArrayFunction terms;
  };
  const Tensor coins = cast<double>(counts > 5);
  for (const auto& [name, sample, parameter, estimate, error, terms] : std::vector<Case>{
           {"bernoulli", coins, "p", 0.25, std::sqrt(0.25 * 0.75 / 8),
            [&](const Params& p) { return -bernoulli_lpmf(coins, p["x"]); }},
           {"binomial", counts, "p", 0.5, std::sqrt(0.25 / 80),
            [&](const Params& p) { return -binomial_lpmf(counts, 10, p["x"]); }},
           {"poisson", counts, "rate", 5, std::sqrt(5.0 / 8),
            [&](const Params& p) { return -poisson_lpmf(counts, p["x"]); }},
           {"exponential", counts, "rate", 0.2, 0.2 / std::sqrt(8),
            [&](const Params& p) { return -exponential_lpdf(counts, p["x"]); }},
           {"gaussian", counts, "sigma", 2, 0.5,
            [&](const Params& p) { return -normal_lpdf(counts, 5, p["x"]); }},
           {"lognormal", exp(counts), "mu", 5, std::sqrt(0.5),
            [&](const Params& p) { return -lognormal_lpdf(exp(counts), p["x"], 2); }},
       }) {
    BOOST_TEST_CONTEXT(name) {
      const sb::ModelFit found = fit(sb::Distribution{name, 10}, sb::Dataset(sample));
      BOOST_TEST(near(found.estimates[parameter], estimate, 1e-8));
      BOOST_TEST(near(found.standard_errors[parameter], error, 1e-6));
      const auto loss = [&](const Params& p) { return sum(terms(p)); };
      BOOST_TEST(near(sb::minimize(loss, Params{{"x", 0.9}}).x["x"], estimate, 1e-7));
      BOOST_TEST(near(sb::grad(loss, Params{{"x", estimate}})["x"], 0, 1e-12, 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_others_solve_their_likelihood_equations) {
  const Tensor y = exp(0.5 * sb::Random(1).normal({201}));
  const Params gamma = fit(sb::Distribution{"gamma"}, sb::Dataset(y)).estimates;
  BOOST_TEST(near(digamma(gamma["shape"]) - log(gamma["rate"]), mean(log(y)), 1e-7, 1));
  const Params beta = fit(sb::Distribution{"beta"}, sb::Dataset(y / (1 + y))).estimates;
  BOOST_TEST(near(digamma(beta["alpha"]) - digamma(beta["beta"]), mean(log(y)), 1e-7, 1));
  const Params cauchy = fit(sb::Distribution{"cauchy"}, sb::Dataset(y)).estimates;
  BOOST_TEST(near(mean(1 / (1 + square((y - cauchy["mu"]) / cauchy["sigma"]))), 0.5, 1e-7));
  const Params student = fit(sb::Distribution{"student-t"}, sb::Dataset(y)).estimates;
  const Tensor squares = square((y - student["mu"]) / student["sigma"]);
  BOOST_TEST(near(mean((student["nu"] + 1) / (student["nu"] + squares)), 1, 1e-7));
  BOOST_TEST(
      near(fit(sb::Distribution{"laplace"}, sb::Dataset(y)).estimates["mu"], sort(y)[100], 1e-7));
  const Tensor counts = floor(9 * y);
  BOOST_TEST(near(fit(sb::Distribution{"neg-binomial"}, sb::Dataset(counts)).estimates["mu"],
                  mean(counts), 1e-7));
  const Tensor X = uneven_features(50);
  const sb::ModelFit joint = fit(sb::Distribution{"multi-normal"}, {X, sb::zeros({50})});
  BOOST_TEST(near(joint.standard_errors["mu"], stddev(X, 0) / std::sqrt(50), 1e-6));
}

BOOST_AUTO_TEST_CASE(an_edge_is_reported_and_a_value_outside_is_refused) {
  const sb::ModelFit never = fit(sb::Distribution{"categorical"}, sb::Dataset(Array{0, 2, 2, 2}));
  BOOST_TEST(never.doubts.at(0).names == std::vector<std::string>{"p[1]"});
  BOOST_TEST(near(never.estimates["p"], Array{0.25, 0, 0.75}, 1e-7, 1));
  BOOST_TEST(refuses([] { return fit(sb::Distribution{"gamma"}, sb::Dataset(Array{1, -2})); },
                     {"above 0", "-2"}));
  BOOST_TEST(refuses([] { return fit(sb::Distribution{"normal"}, sb::Dataset(Array{1, 1})); },
                     {"differ"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(losses_and_metrics)

BOOST_AUTO_TEST_CASE(each_loss_has_its_formula) {
  const Tensor s = Array{1, -2, 0.5};
  const Tensor y = Array{4, -3, 0};
  BOOST_TEST(same(sb::squared_loss(s, y), Array{4.5, 0.5, 0.125}));
  BOOST_TEST(same(sb::absolute_loss(s, y), Array{3, 1, 0.5}));
  BOOST_TEST(same(sb::huber_loss(s, y, 2), Array{4, 0.5, 0.125}));
  BOOST_TEST(same(sb::quantile_loss(s, y, 0.75), Array{2.25, 0.25, 0.125}));
  BOOST_TEST(same(sb::hinge_loss(s, y), Array{0, 0, 1.5}));
  BOOST_TEST(near(sb::logistic_loss(s, y), log1p(exp(Tensor(Array{-1, -2, 0.5})))));
  const Tensor scores = log(Tensor(Array{{1, 3}, {1, 0}}));
  BOOST_TEST(near(sb::cross_entropy_loss(scores, Indices{0, 0}), Array{std::log(4), 0}));
  BOOST_TEST(near(sb::cross_entropy_loss(scores, Array{{1, 0}, {1, 0}}), Array{std::log(4), 0}));
}

BOOST_AUTO_TEST_CASE(a_column_against_a_vector_is_refused) {
  const Tensor vector = Array{1, 0, 1};
  const Tensor column = expand_dims(vector, 1);
  for (const auto loss : {sb::squared_loss, sb::absolute_loss, sb::hinge_loss, sb::logistic_loss,
                          sb::cross_entropy_loss}) {
    BOOST_TEST(refuses([&] { return loss(column, vector); }, {"(3, 1)", "(3)"}));
  }
  BOOST_TEST(refuses([&] { return sb::huber_loss(vector, column); }, {"(3, 1)"}));
  BOOST_TEST(refuses([&] { return sb::quantile_loss(vector, column, 0.5); }, {"(3, 1)"}));
  BOOST_TEST(refuses([&] { return sb::rmse(vector, column); }, {"(3, 1)"}));
}

BOOST_AUTO_TEST_CASE(each_metric_has_its_formula) {
  const Tensor predicted = Array{0, 1, 1, 1};
  const Tensor actual = Array{0, 0, 1, 1};
  BOOST_TEST(sb::accuracy(predicted, actual) == 0.75);
  BOOST_TEST(same(sb::confusion_matrix(predicted, actual, 2), Array{{1, 1}, {0, 2}}));
  BOOST_TEST(near(sb::log_loss(Array{0.5, 0.75, 0.5, 1}, actual), std::log(2)));
  BOOST_TEST(sb::rmse(predicted, actual) == 0.5);
  BOOST_TEST(sb::r_squared(0.5 * actual + 0.25, actual) == 0.75);
}

BOOST_AUTO_TEST_SUITE_END()
