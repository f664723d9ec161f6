#include <switchback/models.hpp>

#include "support/tensors.hpp"

using namespace support;
using Kind = sb::Doubt::Kind;
using Words = std::vector<std::string>;

namespace {

/// Its mean is 5, and its mean squared deviation 4.
const Tensor sample = Array{2, 4, 4, 4, 5, 5, 7, 9};

Tensor normal_terms(const Params& p) {
  return -normal_lpdf(sample, p["mu"], p["sigma"]);
}

Params normal_start() {
  return {{"mu", 0.0}, {"sigma", 1.0, sb::positive}};
}

Verdict doubts(const sb::Inference& found, Kind kind, const Words& names) {
  if (found.doubts.empty() || found.doubts[0].kind != kind || found.doubts[0].names != names) {
    return failure(to_string(found));
  }
  return true;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(inference)

BOOST_AUTO_TEST_CASE(a_normal_sample_has_the_textbook_errors) {
  const sb::Inference found = sb::infer(normal_terms, normal_start());
  BOOST_TEST(near(found.estimates["sigma"], 2, 1e-7));
  BOOST_TEST(near(found.covariance, Array{{4.0 / 8, 0}, {0, 4.0 / 16}}, 1e-6, 1));
  constexpr double z = 1.959963984540054;
  BOOST_TEST(near(found.upper["mu"], 5 + z * std::sqrt(0.5), 1e-6));
  BOOST_TEST(near(found.lower["sigma"], 2 * std::exp(-z * 0.5 / 2), 1e-6));
  BOOST_TEST(near(found.p_values["mu"], std::erfc(5), 1e-4));
  const double deviance = 8 * (std::log(8 * std::numbers::pi) + 1);
  BOOST_TEST(near(found.aic, deviance + 4, 1e-12));
  BOOST_TEST(near(found.bic, deviance + 2 * std::log(8), 1e-12));
  BOOST_TEST(to_string(found).contains("0.70711"));
}

BOOST_AUTO_TEST_CASE(the_sandwich_mends_a_wrong_variance) {
  const auto terms = [](const Params& p) { return -normal_lpdf(sample, p["mu"], 1); };
  const Params start{{"mu", 0.0}};
  BOOST_TEST(near(sb::infer(terms, start).covariance[0][0], 1.0 / 8, 1e-9));
  BOOST_TEST(near(sb::infer(terms, start, {.errors = sb::Errors::sandwich}).covariance[0][0],
                  4.0 / 8, 1e-9));
  const auto total = [&](const Params& p) { return sum(terms(p)); };
  BOOST_TEST(refuses([&] { return sb::infer(total, start, {.errors = sb::Errors::sandwich}); },
                     {"each observation"}));
}

BOOST_AUTO_TEST_CASE(a_simplex_has_the_multinomial_covariance) {
  const auto loss = [](const Params& p) { return -sum(Array{20, 30, 50} * log(p["p"])); };
  const sb::Inference found = sb::infer(loss, {{"p", Array{0.3, 0.3, 0.4}, sb::simplex}});
  const Tensor p = Array{0.2, 0.3, 0.5};
  BOOST_TEST(near(found.covariance, (diag(p) - outer(p, p)) / 100, 1e-6));
  BOOST_TEST(found.free_parameters == 2);
}

BOOST_AUTO_TEST_CASE(errors_scale_with_the_data) {
  for (const double scale : {1e-9, 1e9}) {
    const auto terms = [&](const Params& p) {
      return -normal_lpdf(scale * sample, p["mu"], p["sigma"]);
    };
    const sb::Inference found = sb::infer(terms, {{"mu", scale}, {"sigma", scale, sb::positive}});
    BOOST_TEST(near(found.standard_errors["sigma"], 0.5 * scale, 1e-6));
  }
}

BOOST_AUTO_TEST_CASE(parameters_that_the_data_cannot_part_are_named) {
  const Params start{{"a", 1.0}, {"b", 2.0}, {"sigma", 1.0, sb::positive}};
  for (const bool multiplies : {false, true}) {
    const auto terms = [&](const Params& p) {
      return -normal_lpdf(sample, multiplies ? p["a"] * p["b"] : p["a"] + p["b"], p["sigma"]);
    };
    const sb::Inference found = sb::infer(terms, start);
    BOOST_TEST(doubts(found, Kind::not_identified, {"a", "b"}));
    BOOST_TEST(same(found.standard_errors["a"], not_a_number));
    BOOST_TEST(near(found.standard_errors["sigma"], 0.5, 1e-6));
    BOOST_TEST(found.free_parameters == 2);
  }
}

BOOST_AUTO_TEST_CASE(an_estimate_on_a_bound_is_named) {
  Params start = normal_start();
  start.constrain("mu", sb::upper_bound(3));
  const sb::Inference found = sb::infer(normal_terms, start);
  BOOST_TEST(doubts(found, Kind::on_bound, {"mu"}));
  BOOST_TEST(same(found.upper["mu"], not_a_number));
  BOOST_TEST(near(found.standard_errors["sigma"], std::sqrt(8.0 / 16), 1e-6));
}

BOOST_AUTO_TEST_CASE(separable_classes_give_no_confident_number) {
  const Tensor x = Array{-2, -1, 1, 2};
  const auto terms = [&](const Params& p) { return sb::logistic_loss(p["w"] * x, x); };
  const sb::Inference found = sb::infer(terms, {{"w", 0.0}});
  BOOST_TEST(!found.converged());
  BOOST_TEST(doubts(found, Kind::unbounded, {"w"}));
}

BOOST_AUTO_TEST_CASE(a_run_that_is_cut_short_has_no_errors) {
  const sb::Inference found =
      sb::infer(normal_terms, normal_start(), {.run = {.max_iterations = 1}});
  BOOST_TEST(doubts(found, Kind::not_at_peak, {"mu", "sigma"}));
  BOOST_TEST(!found.has_errors());
}

BOOST_AUTO_TEST_CASE(least_squares_of_a_line_has_the_textbook_errors) {
  // The residuals are 1, -1, -1 and 1, so s^2 = 4 / 2; and the sum of x^2 is 20.
  const Tensor x = Array{-3, -1, 1, 3};
  const Tensor y = 7 + 2 * x + Array{1, -1, -1, 1};
  const auto line = [&](const Params& p) { return p["a"] + p["b"] * x - y; };
  const sb::Inference found = sb::infer_least_squares(line, {{"a", 0.0}, {"b", 1.0}});
  BOOST_TEST(near(found.covariance, Array{{2.0 / 4, 0}, {0, 2.0 / 20}}, 1e-9, 1));
  const double t = 0.95 * std::sqrt(2 / (1 - 0.95 * 0.95));  // Student's, for 2 degrees of freedom
  BOOST_TEST(near(found.upper["b"], 2 + t * std::sqrt(0.1), 1e-8));
  const auto exact = [](const Params& p) { return p["a"] - 1; };
  BOOST_TEST(doubts(sb::infer_least_squares(exact, {{"a", 0.0}}), Kind::no_spare_rows, {"a"}));
}

BOOST_AUTO_TEST_SUITE_END()
