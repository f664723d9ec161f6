#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;
using Source = sb::NonFinite::Source;

namespace {

template <class F, class X>
sb::NonFinite found_in(F objective, const X& x) {
  const std::optional<sb::NonFinite> found = sb::find_non_finite(objective, x);
  BOOST_TEST_REQUIRE(found.has_value());
  return found.value_or(sb::NonFinite{});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(non_finite)

BOOST_AUTO_TEST_CASE(a_finite_objective_has_nothing_to_report) {
  const auto masked = [](const Tensor& x) { return sum(where(x > 0, sqrt(x), 0)); };
  BOOST_TEST(!sb::find_non_finite(masked, Array{4, -4, 0}).has_value());
}

BOOST_AUTO_TEST_CASE(the_forward_op_is_named_with_its_element_inputs_and_label) {
  const auto objective = [](const Params& p) {
    return sum(label(pow(p["base"], p["power"]), "growth") * 2);
  };
  const auto found =
      found_in(objective, Params{{"base", Array{{1, 2}, {-3, 4}}}, {"power", Array{0.5, 2}}});
  BOOST_TEST(to_string(found) ==
             "pow made NaN in the forward pass, at element (1, 0), in \"growth\"\n"
             "  input 1 (\"base\") = -3\n"
             "  input 2 (\"power\") = 0.5");
}

BOOST_AUTO_TEST_CASE(the_overflow_is_blamed_for_the_nan_that_follows_it) {
  const auto naive_softmax = [](const Tensor& x) { return (exp(x) / sum(exp(x)))[1]; };
  const auto found = found_in(naive_softmax, Array{1, 800});
  BOOST_TEST(found.op == "exp");
  BOOST_TEST(found.value == inf);
  BOOST_TEST(found.element == Shape{1});
  BOOST_TEST(same(found.inputs.at(0).value, 800));
}

BOOST_AUTO_TEST_CASE(what_is_masked_out_is_not_blamed) {
  const auto forward = [](const Tensor& x) { return sum(where(x > 0, sqrt(x), log1p(x))); };
  BOOST_TEST(found_in(forward, Array{-0.5, -2}).op == "log1p");

  const auto backward = [](const Tensor& x) {
    const Tensor harmful = pow(x[0], 0.25);
    return harmful + sqrt(square(x[1]));
  };
  BOOST_TEST(found_in(backward, Array{0, 0}).op == "pow");
}

BOOST_AUTO_TEST_CASE(a_pole_is_found_in_the_backward_pass_with_the_nearest_label) {
  const auto objective = [](const Tensor& x) { return sum(label(3 * sqrt(x - 1), "radius")); };
  BOOST_TEST(to_string(found_in(objective, Array{2, 5, 1})) ==
             "the derivative of sqrt by input 1 made inf in the backward pass, at element (2), in "
             "\"radius\"\n  input 1 = 0");
}

BOOST_AUTO_TEST_CASE(bad_data_is_told_from_a_bad_operation) {
  const Tensor data = Array{{1, 2}, {3, not_a_number}};
  const auto found = found_in([&](const Tensor& w) { return sum(matmul(data, w)); }, Array{1, 1});
  BOOST_TEST((found.source == Source::input));
  BOOST_TEST(found.op == "matmul");
  BOOST_TEST(found.operand == 0U);
  BOOST_TEST(found.element == (Shape{1, 1}));
}

BOOST_AUTO_TEST_CASE(it_is_followed_between_scalars_and_tensors) {
  const auto objective = [](const std::vector<Scalar>& x) {
    const Tensor both = 2 * sb::stack({label(sqrt(x[0]), "root"), x[1] / x[2]});
    return both(0) + both(1);
  };
  const auto division = found_in(objective, std::vector{1.0, 7.0, 0.0});
  BOOST_TEST(division.op == "divide");
  BOOST_TEST(same(division.inputs.at(0).value, 7));

  const auto pole = found_in(objective, std::vector{0.0, 7.0, 1.0});
  BOOST_TEST((pole.source == Source::backward));
  BOOST_TEST(pole.op == "sqrt");
  BOOST_TEST(pole.label == "root");
}

BOOST_AUTO_TEST_CASE(a_custom_op_is_named_and_its_pullback_may_read_arrays) {
  const auto root = sb::custom_op(
      "root", [](const Array& x) -> Array { return xt::sqrt(x); },
      [](const Tensor& adjoint, const Tensor& result, const Tensor& /*x*/) -> Tensor {
        return Array(adjoint.array() / (2 * result.array()));
      });
  const auto objective = [&](const Tensor& x) { return sum(sin(root(2 * x))); };
  BOOST_TEST((found_in(objective, Array{1, -1}).source == Source::forward));
  BOOST_TEST((found_in(objective, Array{1, 0}).source == Source::backward));
  BOOST_TEST(found_in(objective, Array{1, 0}).op == "root");
}

BOOST_AUTO_TEST_CASE(it_looks_inside_checkpoints_and_past_inner_gradients) {
  const auto objective = [](Scalar x) {
    const double slope = sb::grad([](Scalar y) { return y * y; }, 1.0);
    return sb::checkpoint([](Scalar y) { return 2 * log(y); }, x - slope);
  };
  const auto found = found_in(objective, 1.0);
  BOOST_TEST(found.op == "log");
  BOOST_TEST(same(found.inputs.at(0).value, -1));
}

BOOST_AUTO_TEST_CASE(a_sum_of_finite_slopes_can_overflow) {
  const auto objective = [](const Tensor& x) { return sum(x * Array{1e308, 1e308}); };
  BOOST_TEST((found_in(objective, Tensor(0.25)).source == Source::backward));
}

BOOST_AUTO_TEST_CASE(the_tape_works_as_before_afterwards) {
  const auto objective = [](const Tensor& x) { return sum(label(log(x), "l")); };
  BOOST_TEST(found_in(objective, Array{-1, 2}).label == "l");
  BOOST_TEST(same(sb::grad(objective, Array{4, 2}), Array{0.25, 0.5}));
}

BOOST_AUTO_TEST_SUITE_END()
