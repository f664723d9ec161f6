#include <array>
#include <boost/test/unit_test.hpp>
#include <switchback/optim.hpp>

namespace sb = switchback;
using sb::Status;
using Vector = std::vector<double>;

namespace {

/// Its minimum is at (4, -2).
double bowl(const Vector& x) {
  return (x[0] - 3) * (x[0] - 3) + x[0] * x[1] + x[1] * x[1];
}

Vector slopes(const Vector& x) {
  return {2 * (x[0] - 3) + x[1], x[0] + 2 * x[1]};
}

const Vector start{0.4, 0.7};

}  // namespace

BOOST_AUTO_TEST_SUITE(with_gradient, *boost::unit_test::tolerance(1e-6))

BOOST_AUTO_TEST_CASE(feeds_each_method) {
  for (const sb::Method& method : std::initializer_list<sb::Method>{
           sb::LBFGS{}, sb::GradientDescent{}, sb::Momentum{.step = 0.1}}) {
    const auto fit = sb::minimize(sb::with_gradient(bowl, slopes), start, method);
    BOOST_TEST(fit.converged(), fit);
    BOOST_TEST(fit.x == (Vector{4, -2}), boost::test_tools::per_element());
  }
}

BOOST_AUTO_TEST_CASE(takes_one_function_and_returns_the_callers_type) {
  using Pair = std::array<float, 2>;
  const auto hill = [](const Pair& x, Pair& gradient) {
    gradient = {2 - 2 * x[0], -2 * x[1] - 6};
    return x[0] * (2 - x[0]) - x[1] * (x[1] + 6);
  };
  const sb::Result<Pair> fit = sb::maximize(sb::with_gradient(hill), Pair{});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(std::abs(fit.x[1] + 3) < 1e-3F);
}

BOOST_AUTO_TEST_CASE(feeds_mini_batches) {
  const Vector data{1, 2, 3, 6};
  const auto batch = [&](double centre, std::span<const std::int64_t> rows) {
    std::pair<double, double> mean;
    for (const std::int64_t row : rows) {
      const double miss = centre - data[static_cast<std::size_t>(row)];
      mean.first += miss * miss / 2 / static_cast<double>(rows.size());
      mean.second += miss / static_cast<double>(rows.size());
    }
    return mean;
  };
  // Steps of 1/t make the running mean.
  const auto fit = sb::minimize(sb::mean_over(4, sb::with_gradient(batch)), 0.0,
                                sb::SGD{.step = sb::InverseTime{}}, {.epochs = 2, .batch_size = 2});
  BOOST_TEST(fit.status == Status::budget_spent);
  BOOST_TEST(fit.x == 3);
}

BOOST_AUTO_TEST_CASE(keeps_to_constraints) {
  const auto f = [](const sb::Params& p) { return p["x"] - 3 * log(p["x"]); };
  const auto g = [](const sb::Params& p) { return sb::Params{{"x", 1 - 3 / p["x"]}}; };
  const auto fit = sb::minimize(sb::with_gradient(f, g), sb::Params{{"x", 50.0, sb::positive}});
  BOOST_TEST(fit.converged(), fit);
  BOOST_TEST(fit.x["x"].item() == 3);
}

BOOST_AUTO_TEST_CASE(a_flipped_sign_is_reported_after_bounded_work) {
  int calls = 0;
  const auto counted = [&](const Vector& x) {
    ++calls;
    return bowl(x);
  };
  const auto flipped = [](const Vector& x) { return Vector{-slopes(x)[0], -slopes(x)[1]}; };
  const auto fit = sb::minimize(sb::with_gradient(counted, flipped), start);
  BOOST_TEST(fit.status == Status::wrong_gradient);
  BOOST_TEST(fit.gradient_check.value().mistake == sb::Mistake::sign);
  BOOST_TEST(fit.reason.contains("the sign is flipped"));
  BOOST_TEST(calls < 1000);

  const auto climbed =
      sb::minimize(sb::with_gradient(bowl, flipped), start, sb::GradientDescent{.step = 0.5});
  BOOST_TEST(climbed.status == Status::wrong_gradient);
}

BOOST_AUTO_TEST_CASE(a_gradient_that_vanishes_in_the_wrong_place_does_not_converge) {
  const auto penalized = [](const Vector& x) {
    return bowl(x) + 1e-3 * (x[0] * x[0] + x[1] * x[1]);
  };
  for (const sb::Method& method :
       std::initializer_list<sb::Method>{sb::LBFGS{}, sb::GradientDescent{.step = 0.3}}) {
    const auto fit = sb::minimize(sb::with_gradient(penalized, slopes), start, method);
    BOOST_TEST(fit.status == Status::wrong_gradient);
    BOOST_TEST(fit.gradient_check.value().mistake == sb::Mistake::proportional_term);
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_shape_or_a_nan_is_a_wrong_gradient) {
  for (const Vector& claim : {Vector{1}, Vector{1, std::nan("")}}) {
    const auto fit =
        sb::minimize(sb::with_gradient(bowl, [&](const Vector&) { return claim; }), start);
    BOOST_TEST(fit.status == Status::wrong_gradient);
    BOOST_TEST(fit.x == start);
  }
}

BOOST_AUTO_TEST_CASE(a_right_gradient_keeps_its_bad_ending) {
  const auto objective = sb::with_gradient(bowl, slopes);
  BOOST_TEST(sb::minimize(objective, start, sb::GradientDescent{.step = 5}).status ==
             Status::diverged);
  BOOST_TEST(sb::minimize(objective, start, {.max_iterations = 1}).status == Status::budget_spent);
}

BOOST_AUTO_TEST_SUITE_END()
