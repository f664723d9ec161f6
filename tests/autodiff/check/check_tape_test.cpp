#include <boost/test/unit_test.hpp>
#include <switchback/autodiff.hpp>

namespace sb = switchback;
using sb::Tensor;
using sb::Verdict;
using Array = xt::xarray<double>;
using FloatArray = xt::xarray<float>;

namespace {

Tensor smooth(const Tensor& x) {
  return sum(sin(x) * exp(x)) + logsumexp(x);
}

/// The tape sees half of the slope of sum(x^2).
Tensor half_detached(const Tensor& x) {
  return sum(x * detach(x));
}

/// A float32 network of 784, 256 and 10 units on random data.
struct Network {
  sb::Random random{1};
  Tensor images = random.uniform({32, 784}, sb::DType::float32);
  Tensor targets = random.uniform({32, 10}, sb::DType::float32);
  sb::Params start{{"W1", 0.05 * random.normal({784, 256}, sb::DType::float32)},
                   {"b1", 0.01 * random.normal({256}, sb::DType::float32)},
                   {"W2", 0.05 * random.normal({256, 10}, sb::DType::float32)}};

  [[nodiscard]] Tensor loss(const sb::Params& p) const {
    return mean(square(matmul(relu(matmul(images, p["W1"]) + p["b1"]), p["W2"]) - targets));
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(check_tape)

BOOST_AUTO_TEST_CASE(passes_for_each_kind_of_point) {
  BOOST_TEST(sb::check_gradient(smooth, Array{0.3, -2, 0}));
  BOOST_TEST(sb::check_gradient(smooth, FloatArray{0.3F, -2, 0}));
  BOOST_TEST(sb::check_gradient(smooth, xt::xtensor<double, 2>{{1, 2}, {3, 4}}));
  BOOST_TEST(sb::check_gradient(smooth, xt::xarray<int>{1, 2}));
  BOOST_TEST(sb::check_gradient(smooth, Tensor(0.7)));
  BOOST_TEST(sb::check_gradient([](const sb::Params& p) { return smooth(p["a"] * p["b"]); },
                                sb::Params{{"a", FloatArray{1, 2}}, {"b", 0.5}}));
}

BOOST_AUTO_TEST_CASE(fails_where_a_term_is_detached) {
  const auto result = sb::check_gradient(half_detached, Array{1.5});
  BOOST_TEST(result.verdict == Verdict::fail);
  BOOST_TEST(result.slopes.at(0).claimed == 1.5);
  BOOST_TEST(result.slopes.at(0).measured == 3, boost::test_tools::tolerance(1e-12));
  BOOST_TEST(sb::check_gradient(half_detached, FloatArray{1.5F}).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(names_the_block_and_the_element) {
  const auto f = [](const sb::Params& p) { return smooth(p["b"]) + half_detached(p["W"]); };
  const auto result =
      sb::check_gradient(f, sb::Params{{"b", Array{1, 2}}, {"W", Array{{0, 0}, {3, 0}}}});
  BOOST_TEST(result.verdict == Verdict::fail);
  BOOST_TEST(result.slopes.at(0).name == "W(1, 0)");
  BOOST_TEST(result.slopes.at(1).verdict == Verdict::pass);
}

BOOST_AUTO_TEST_CASE(judges_an_objective_that_insists_on_float32) {
  const auto only_float = [](const Tensor& x) {
    return x.dtype() == sb::DType::float32 ? sum(exp(x)) : throw sb::Error("not float32");
  };
  BOOST_TEST(sb::check_gradient(only_float, FloatArray{0.3F, 0.8F}));
  BOOST_TEST(sb::check_gradient([](const Tensor& x) { return sum(exp(sb::cast<float>(x))); },
                                Array{0.3, 0.8}));
}

BOOST_AUTO_TEST_CASE(fails_a_gradient_that_is_wrong_only_in_float32) {
  const auto f = [](const Tensor& x) {
    return x.dtype() == sb::DType::float32 ? half_detached(x) : sum(x * x);
  };
  BOOST_TEST(sb::check_gradient(f, FloatArray{1, 2}).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(passes_at_a_minimum_in_both_precisions) {
  const auto bowl = [](const Tensor& x) { return sum(square(3 * x - 1)); };
  BOOST_TEST(sb::check_gradient(bowl, Array{1.0 / 3}));
  BOOST_TEST(sb::check_gradient(bowl, FloatArray{1.0F / 3}));
}

BOOST_FIXTURE_TEST_CASE(passes_a_large_float32_network_in_few_evaluations, Network) {
  const auto result = sb::check_gradient([&](const sb::Params& p) { return loss(p); }, start);
  BOOST_TEST(result);
  BOOST_TEST(result.evaluations < 400U);
}

BOOST_FIXTURE_TEST_CASE(fails_a_large_float32_network_with_a_lost_penalty, Network) {
  const auto penalized = [&](const sb::Params& p) {
    return loss(p) + 1e-3 * sum(square(detach(p["W2"])));
  };
  const auto result = sb::check_gradient(penalized, start);
  BOOST_TEST(result.verdict == Verdict::fail);
  BOOST_TEST(result.slopes.at(0).name.starts_with("W2("));
  BOOST_TEST(result.mistake == sb::Mistake::proportional_term, result);
}

BOOST_AUTO_TEST_CASE(refuses_a_result_that_is_not_one_number) {
  const auto identity = [](const Tensor& x) { return x; };
  BOOST_CHECK_THROW(static_cast<void>(sb::check_gradient(identity, Array{1, 2})), sb::Error);
}

BOOST_AUTO_TEST_SUITE_END()
