#include <boost/test/unit_test.hpp>
#include <switchback/autodiff.hpp>

namespace sb = switchback;
using sb::Mistake;
using sb::Tensor;
using Array = xt::xarray<double>;

namespace {

const Array x{0.3, -0.7, 1.1};

template <class Pullback>
sb::GradientCheck check_sine(Pullback pullback) {
  return sb::check_pullback(
      sb::custom_op("sine", [](const Array& a) { return xt::sin(a); }, pullback), x);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(check_pullback)

BOOST_AUTO_TEST_CASE(passes_a_right_one) {
  BOOST_TEST(check_sine(
      [](const Tensor& adjoint, const Tensor&, const Tensor& a) { return adjoint * cos(a); }));
}

BOOST_AUTO_TEST_CASE(fails_one_that_ignores_its_adjoint) {
  const auto result =
      check_sine([](const Tensor&, const Tensor&, const Tensor& a) { return cos(a); });
  BOOST_TEST(result.verdict == sb::Verdict::fail);
  BOOST_TEST(result.mistake == Mistake::adjoint);
}

BOOST_AUTO_TEST_CASE(fails_one_that_reads_what_the_last_call_left) {
  Array slopes;
  const auto value = [&](const Array& a) {
    slopes = xt::cos(a);
    return xt::sin(a);
  };
  const auto pullback = [&](const Tensor& adjoint, const Tensor&, const Tensor&) {
    return adjoint * Tensor(slopes);
  };
  BOOST_TEST(sb::check_pullback(sb::custom_op("sine", value, pullback), x).mistake ==
             Mistake::state);
}

BOOST_AUTO_TEST_CASE(fails_one_that_overwrites_where_it_should_add) {
  const auto pick = [](const Array& a, const Array& at) {
    return Array{a(at(0)), a(at(1)), a(at(2))};
  };
  const auto with = [&](double kept) {
    const auto scatter = [=](const Tensor& adjoint, const Tensor&, const Tensor&,
                             const Tensor& at) {
      Array slopes{0, 0, 0};
      for (std::size_t k = 0; k < 3; ++k) {
        double& slope = slopes(at.elements<std::int64_t>()[k]);
        slope = kept * slope + adjoint.array()(k);
      }
      return std::tuple(Tensor(slopes), at);
    };
    return sb::check_pullback(sb::custom_op("pick", pick, scatter), x, xt::xarray<int>{2, 0, 2});
  };
  BOOST_TEST(with(1));
  BOOST_TEST(with(0).slopes.at(0).name == "input1(2)");
  BOOST_TEST(with(0).verdict == sb::Verdict::fail);
}

BOOST_AUTO_TEST_CASE(names_the_input_whose_adjoint_is_wrong) {
  const auto divide = [](const Array& a, const Array& b) { return a / b; };
  const auto pullback = [](const Tensor& adjoint, const Tensor& result, const Tensor&,
                           const Tensor& b) {
    return std::tuple(adjoint / b, adjoint * result / b);
  };
  const auto result = sb::check_pullback(sb::custom_op("divide", divide, pullback), x, x + 2);
  BOOST_TEST(result.diagnosis == "in one block, input2, the sign is flipped.");
}

BOOST_AUTO_TEST_CASE(refuses_inputs_with_no_slopes) {
  BOOST_CHECK_THROW(static_cast<void>(sb::check_pullback([](const Tensor& a) { return a; }, 2)),
                    sb::Error);
}

BOOST_AUTO_TEST_SUITE_END()
