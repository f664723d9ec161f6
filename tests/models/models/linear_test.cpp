#include "examples.hpp"

using namespace support;
using Words = std::vector<std::string>;

namespace {

struct Rows {
  Tensor X = uneven_features(80);  // NOLINT(readability-identifier-naming): as in the formulas
  Tensor y = noisy_scores(X);
  Tensor labels = cast<double>(y > 0);

  /// The weights of the standardized features, after the intercept on that scale.
  [[nodiscard]] Tensor standard_weights(const sb::ModelFit& fit) const {
    const Tensor all = as_vector(fit.estimates);
    const Tensor w = view(all, xt::range(1, 4));
    return sb::concatenate({expand_dims(all[0] + sum(w * mean(X, 0)), 0), w * stddev(X, 0)});
  }
};

Tensor column_of(const Tensor& values) {
  return expand_dims(values, 1);
}

/// The order in which a run with this seed visits the rows.
std::vector<std::size_t> order_of_rows(std::size_t rows, std::size_t epochs) {
  std::vector<std::size_t> order;
  const auto noting = [&](const Tensor& w, const Tensor& some) {
    order.push_back(static_cast<std::size_t>(some[0].item()));
    return sum(w);
  };
  sb::minimize(sb::mean_over(rows, noting), Array{0}, sb::SGD{},
               {.epochs = epochs, .batch_size = 1});
  order.resize(rows * epochs);
  return order;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(linear_models, Rows)

BOOST_AUTO_TEST_CASE(descent_reaches_the_closed_form_where_the_gradient_vanishes) {
  const Tensor Z = with_ones(standardized(X));
  for (const double l2 : {0.0, 0.3}) {
    const Tensor penalized = Array{0, 1, 1, 1};
    const Tensor exact =
        solve(matmul(transpose(Z), Z) / 80 + l2 * diag(penalized), matmul(y, Z) / 80);
    const auto loss = [&](const Tensor& w) {
      return mean(sb::squared_loss(matmul(Z, w), y)) + l2 / 2 * sum(penalized * w * w);
    };
    const sb::ModelFit direct = fit(sb::Linear{}, {X, y}, {.l2 = l2});
    BOOST_TEST(near(standard_weights(direct), exact, 1e-11, 1));
    BOOST_TEST(near(sb::grad(loss, standard_weights(direct)), sb::zeros({4}), 1e-12, 1));
    BOOST_TEST(near(direct.value, loss(exact), 1e-12));
    for (const auto& method :
         std::vector<sb::ChosenMethod>{sb::GradientDescent{}, sb::Newton{}, sb::LBFGS{}}) {
      BOOST_TEST(near(standard_weights(fit(sb::Linear{}, {X, y}, {.l2 = l2, .method = method})),
                      exact, 1e-6, 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(linear_errors_are_those_of_the_normal_equations) {
  const sb::ModelFit found = fit(sb::Linear{}, {X, y});
  const Tensor A = with_ones(X);
  const Tensor inverse = inv(matmul(transpose(A), A));
  const Tensor r = y - found.model.predict(X);
  BOOST_TEST(near(found.covariance, sum(r * r) / 76 * inverse, 1e-7));
  const Tensor spread = matmul(A * expand_dims(r, 1), inverse);
  BOOST_TEST(near(fit(sb::Linear{}, {X, y}, {.errors = sb::Errors::sandwich}).covariance,
                  matmul(transpose(spread), spread), 1e-7));
}

BOOST_AUTO_TEST_CASE(a_polynomial_far_from_zero_keeps_its_digits) {
  const Tensor t = 100 + sb::arange(21.0);
  const Tensor powers = sb::stack({t, t * t, t * t * t, t * t * t * t}, 1);
  const sb::ModelFit found = fit(sb::Linear{}, {powers, matmul(powers, Array{4e6, -3e4, 200, 1})});
  BOOST_TEST(found.doubts.empty());
  BOOST_TEST(near(found.estimates["x4"], 1, 1e-9));
}

BOOST_AUTO_TEST_CASE(the_lasso_shrinks_orthogonal_features_by_its_penalty) {
  const Tensor grid = Array{{2, 1}, {2, -1}, {-2, 1}, {-2, -1}};
  const sb::Dataset data(grid, 5 + matmul(grid, Array{1.5, 0.25}));
  BOOST_TEST(
      near(as_vector(fit(sb::Linear{}, data, {.l1 = 0.5}).estimates), Array{5, 2.5 / 2, 0}, 1e-7));
  const sb::ModelFit raw = fit(sb::Linear{}, data, {.l1 = 0.5, .standardize = false});
  BOOST_TEST(near(as_vector(raw.estimates), Array{5, 1.5 - 0.5 / 4, 0}, 1e-7));
  BOOST_TEST(!raw.has_errors());
}

BOOST_AUTO_TEST_CASE(a_weight_counts_as_repeats_of_its_row) {
  const Tensor weights = fmod(sb::arange(80.0), 3);
  const Tensor repeats =
      sb::concatenate({sb::arange(80)[weights > 0], sb::arange(80)[weights > 1]});
  const auto check = [&](const auto& kind, const Tensor& targets, const sb::FitOptions& options) {
    const sb::ModelFit weighted = fit(kind, {X, targets, weights}, options);
    const sb::ModelFit repeated = fit(kind, {X[repeats], targets[repeats]}, options);
    BOOST_TEST(near(weighted.value, repeated.value, 1e-6));
    BOOST_TEST(near(weighted.model.predict(X), repeated.model.predict(X), 1e-6, 1));
  };
  check(sb::Linear{}, y, {.l2 = 0.1});
  check(sb::Poisson{}, abs(y), {});
  check(sb::Softmax{}, labels + (y > 1), {.l2 = 0.1});
  check(sb::SVM{}, labels, {});
  BOOST_TEST(near(fit(sb::Logistic{}, {X, labels, weights}).covariance,
                  fit(sb::Logistic{}, {X[repeats], labels[repeats]}).covariance, 1e-5));
}

BOOST_AUTO_TEST_CASE(two_groups_give_the_odds_ratio_and_the_rate_ratio) {
  const Tensor groups = column_of(Array{0, 0, 1, 1});
  const sb::Dataset table(groups, Array{0, 1, 0, 1}, Array{30, 10, 15, 45});
  const double error = std::sqrt(1 / 30.0 + 1 / 10.0 + 1 / 15.0 + 1 / 45.0);
  for (const sb::FitOptions& options :
       {sb::FitOptions{}, {.standardize = false, .method = sb::BFGS{}}}) {
    const sb::ModelFit odds = fit(sb::Logistic{}, table, options);
    BOOST_TEST(near(odds.estimates["x1"], std::log(9), 1e-10));
    BOOST_TEST(near(odds.standard_errors["x1"], error, 1e-6));
  }
  BOOST_TEST(near(fit(sb::Softmax{}, table).standard_errors["x1"], Array{0, error}, 1e-6));
  const sb::ModelFit rates = fit(sb::Poisson{}, {groups, Array{3, 5, 10, 14}});
  BOOST_TEST(near(rates.model.predict(groups), Array{4, 4, 12, 12}, 1e-10));
  BOOST_TEST(near(rates.standard_errors["x1"], std::sqrt(1 / 8.0 + 1 / 24.0), 1e-6));
}

BOOST_AUTO_TEST_CASE(a_penalized_softmax_ends_where_its_gradient_vanishes) {
  const Tensor classes = cast<std::int64_t>(labels + (y > 1));
  const sb::ModelFit found = fit(sb::Softmax{}, {X, classes}, {.l2 = 0.05});
  const Tensor errors = found.model.probabilities(X) - one_hot(classes, 3);
  const Tensor W = view(as_vector(found.estimates), xt::range(1, 4)) * expand_dims(stddev(X, 0), 1);
  BOOST_TEST(near(matmul(transpose(standardized(X)), errors) / 80, -0.05 * W, 1e-7, 1));
  BOOST_TEST(near(mean(errors, 0), sb::zeros({3}), 1e-7, 1));
}

BOOST_AUTO_TEST_CASE(collinear_columns_are_named_and_the_others_keep_their_errors) {
  const Tensor wide = sb::concatenate({X, 3 * view(X, xt::all(), xt::range(0, 1))}, 1);
  const auto check = [&](const auto& kind, const Tensor& targets) {
    const sb::ModelFit found = fit(kind, {wide, targets});
    BOOST_TEST(found.doubts.at(0).names == (Words{"x1", "x4"}));
    BOOST_TEST(same(found.standard_errors["x4"], not_a_number));
    BOOST_TEST(near(found.estimates["x1"], 3 * found.estimates["x4"], 1e-6));
    BOOST_TEST(
        near(found.standard_errors["x2"], fit(kind, {X, targets}).standard_errors["x2"], 1e-6));
  };
  check(sb::Linear{}, y);
  check(sb::Logistic{}, labels);
}

BOOST_AUTO_TEST_CASE(separable_classes_are_reported) {
  const Tensor apart = view(X, xt::all(), 0) > 0;
  for (const sb::FitOptions& options : {sb::FitOptions{}, {.errors = std::nullopt}}) {
    const sb::ModelFit whole = fit(sb::Logistic{}, {X, apart}, options);
    BOOST_TEST(whole.status == sb::Status::diverged);
    BOOST_TEST(whole.reason.contains("separable"));
  }
  BOOST_TEST(fit(sb::Logistic{}, {X, apart}, {.l2 = 0.01}).converged());

  // A feature that is on in just a few rows, all of one class.
  const sb::Dataset partly(sb::concatenate({X, expand_dims(cast<double>(y > 2), 1)}, 1), labels);
  const sb::ModelFit found = fit(sb::Logistic{}, partly);
  BOOST_TEST(found.doubts.at(0).names == Words{"x4"});
  BOOST_TEST(isfinite(found.standard_errors["x1"]).item() == 1);
  BOOST_TEST(fit(sb::Poisson{}, {partly.X, 1 - labels}).doubts.at(0).names == Words{"x4"});
}

BOOST_AUTO_TEST_CASE(the_svm_finds_the_widest_margin) {
  const sb::Dataset line(column_of(Array{-7, 1, 5, 6}), Array{0, 0, 1, 1});
  const sb::ModelFit hard = fit(sb::SVM{}, line, {.l2 = 0.01, .standardize = false});
  BOOST_TEST(hard.converged());
  BOOST_TEST(near(as_vector(hard.estimates), Array{-1.5, 0.5}, 1e-6));
  // For x = -1 and 1: (1 - w)^2 + w^2 / 4 is least at 0.8.
  const sb::ModelFit soft = fit(sb::SVM{.squared = true}, {column_of(Array{-1, 1}), Array{0, 1}});
  BOOST_TEST(near(soft.estimates["x1"], 0.8, 1e-7));
}

BOOST_AUTO_TEST_CASE(the_perceptron_and_adaline_take_the_classic_steps) {
  const Tensor whole = round(2 * standardized(X));
  const Array A = with_ones(whole).array();
  const Array signs = (2 * labels - 1).array();
  constexpr double rate = 1.0 / 64;
  Array perceptron = xt::zeros<double>({4});
  Array adaline = perceptron;
  for (const std::size_t i : order_of_rows(80, 3)) {
    const Array x = xt::row(A, static_cast<std::ptrdiff_t>(i));
    if (signs(i) * xt::sum(perceptron * x)() <= 0) {
      perceptron += signs(i) * x;
    }
    adaline += rate * (signs(i) - xt::sum(adaline * x)()) * x;
  }
  const sb::ModelFit first =
      fit(sb::Perceptron{}, {whole, labels}, {.standardize = false, .epochs = 3});
  BOOST_TEST(first.succeeded());
  BOOST_TEST(same(as_vector(first.estimates), perceptron));
  const sb::FitOptions classic{.standardize = false, .method = sb::SGD{.step = rate}, .epochs = 3};
  BOOST_TEST(
      near(as_vector(fit(sb::Adaline{}, {whole, labels}, classic).estimates), adaline, 1e-13, 1));
}

BOOST_AUTO_TEST_CASE(adaline_comes_near_least_squares_by_itself) {
  BOOST_TEST(near(fit(sb::Adaline{}, {X, labels}).value,
                  fit(sb::Linear{}, {X, 2 * labels - 1}).value, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_small_table_gets_enough_epochs) {
  BOOST_TEST(near(fit(sb::Linear{}, {X, y}, {.method = sb::Adam{}}).value,
                  fit(sb::Linear{}, {X, y}).value, 1e-3));
}

BOOST_AUTO_TEST_CASE(data_that_does_not_suit_is_refused) {
  BOOST_TEST(
      refuses([&] { return fit(sb::Logistic{}, {X, y}); }, {"80 different numbers", "linear"}));
  BOOST_TEST(refuses([&] { return fit(sb::SVM{}, {X, 0 * y}); }, {"two classes"}));
  BOOST_TEST(refuses([&] { return fit(sb::Linear{}, {X, 1e-170 * y}); }, {"target", "units"}));
  BOOST_TEST(refuses([&] { return fit(sb::Linear{}, {1e200 * X, y}); }, {"feature", "units"}));
  BOOST_TEST(refuses([&] { return fit(sb::Poisson{}, {X, y}); }, {"negative"}));
  BOOST_TEST(refuses([&] { return fit(sb::Linear{}, {X, y}, {.l1 = -1}); }, {"l1"}));
  BOOST_TEST(refuses([&] { return sb::Dataset(X, expand_dims(y, 1)); }, {"(80, 1)"}));
  BOOST_TEST(refuses([&] { return sb::Dataset(X, log(y)); }, {"not finite"}));
  BOOST_TEST(refuses([&] { return sb::Dataset(X, y, y); }, {"negative"}));
}

BOOST_AUTO_TEST_SUITE_END()
