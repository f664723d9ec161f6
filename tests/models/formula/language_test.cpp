#include <boost/test/unit_test.hpp>
#include <numbers>
#include <switchback/models.hpp>
#include <thread>

#include "support/tensors.hpp"

using namespace support;
using sb::Formula;
using sb::Scalar;

namespace {

Tensor value_of(std::string_view text) {
  const Params point{{"x", 3.0},
                     {"y", 2.0},
                     {"v", Array{10, 20, 30, 40}},
                     {"m", Array{{1, 2, 3}, {4, 5, 6}}},
                     {"t", Array{{{0, 1}, {2, 3}}, {{4, 5}, {6, 7}}}}};
  return Formula(text)(point);
}

Tensor column(std::initializer_list<double> elements) {
  return sb::expand_dims(Array(elements), 1);
}

void expect(std::string_view text, const Tensor& want) {
  BOOST_TEST(near(value_of(text), want), text << " gives " << value_of(text));
}

/// With x = 3 and y = 2, as Tensors and as Scalars.
void expect_number(std::string_view text, double want) {
  expect(text, want);
  const Formula formula(text);
  std::vector<Scalar> values;
  for (const std::string& name : formula.names()) {
    values.emplace_back(name == "x" ? 3 : 2);
  }
  BOOST_TEST(near(formula(values), want), text << " with Scalars");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(formula_language)

BOOST_AUTO_TEST_CASE(operators_bind_as_in_mathematics) {
  expect_number("1+x*y", 7);
  expect_number("(1+x)*y", 8);
  expect_number("x-y-1", 0);
  expect_number("12/x/y", 2);
  expect_number("1/2*x", 1.5);
  expect_number("y^x^y", 512);
  expect_number("y**x**y", 512);
  expect_number("-x^2", -9);
  expect_number("(-x)^2", 9);
  expect_number("2^-x", 0.125);
  expect_number("2^-x*y", 0.25);
  expect_number("2^-y^2", 0.0625);
  expect_number("x*-y", -6);
  expect_number("x--y", 5);
  expect_number("+x-+y", 1);
  expect("-v[0]^2", -100);
}

BOOST_AUTO_TEST_CASE(comparisons_and_logic_give_one_or_zero) {
  expect_number("x>y", 1);
  expect_number("x<y", 0);
  expect_number("x>=3 && y<=2", 1);
  expect_number("x==y+1", 1);
  expect_number("x!=3", 0);
  expect_number("(x>0)+(y>0)", 2);
  expect_number("-(x>0)/2", -0.5);
  expect_number("(x>0)==(y>0)", 1);
  expect_number("x>0 || y>0 && false", 1);
  expect_number("x>0 and y<0 or x<0", 0);
  expect_number("x>0 & y>0 | false", 1);
  expect_number("0.5 && x", 1);
  expect_number("nan==nan", 0);
  expect_number("!x+1", 1);
  expect_number("not x>5", 1);
  expect_number("where(x>y, x, y)", 3);
}

BOOST_AUTO_TEST_CASE(numbers_are_float64) {
  expect_number("7/2", 3.5);
  expect_number(".5+5.+1e1+2.5E-1+1e+1", 25.75);
  expect_number("5e-324", std::numeric_limits<double>::denorm_min());
  expect_number("10000000000*10000000000", 1e20);
  expect_number("pi", std::numbers::pi);
  expect_number("-inf", -inf);
  expect_number("nan", not_a_number);
  BOOST_TEST((value_of("argmax(v)").dtype() == sb::DType::float64));
  const Params counts{{"k", std::int64_t{10'000'000'000}}};
  BOOST_TEST(same(Formula("k*k")(counts), 1e20));
}

BOOST_AUTO_TEST_CASE(other_spellings_mean_the_same) {
  expect_number("ln(x)", std::log(3));
  expect_number("max(x, y)", 3);
  expect_number("max([x, y, 7])", 7);
  expect_number("\u2212x \u2013 y", -5);
  expect_number("x×y·2÷4", 3);
  expect_number("x ≥ y && x ≠ y && y ≤ ∞", 1);
  expect_number("2*π", 2 * std::numbers::pi);
  expect_number("\tx\u00A0+\r\n y\n", 5);
  expect("max(m, axis=0)", Array{4, 5, 6});
}

BOOST_AUTO_TEST_CASE(names_are_listed_once_in_order_of_use) {
  const Formula formula("b*sin(θ_1) + pi*b + `petal length`^mean + `pi`");
  const std::vector<std::string> names{"b", "θ_1", "petal length", "mean", "pi"};
  BOOST_TEST(formula.names() == names, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(lists_make_vectors_and_matrices) {
  expect("[1, -2.5,]", Array{1, -2.5});
  expect("[x, x*y, 1]", Array{3, 6, 1});
  expect("[[1,2],[3,x]]", Array{{1, 2}, {3, 3}});
  expect("[m[1], [0,0,y]]", Array{{4, 5, 6}, {0, 0, 2}});
  expect("[x>0, 2.5]", Array{1, 2.5});
  expect("m @ [1,0,1]", Array{4, 10});
  expect("[1,1] @ m @ [1,0,0] * 2", 10);
  BOOST_TEST((value_of("[]").shape() == Shape{0}));
  BOOST_TEST((value_of("[[],[]]").shape() == Shape{2, 0}));
  expect_number("sum([x, y]^2)", 13);
}

BOOST_AUTO_TEST_CASE(indices_and_ranges_follow_numpy) {
  expect("v[0]", 10);
  expect("v[-1]", 40);
  expect("v[y+1]", 40);
  expect("v[argmax(-v)]", 10);
  expect("v[1:]", Array{20, 30, 40});
  expect("v[:-2]", Array{10, 20});
  expect("v[::2]", Array{10, 30});
  expect("v[::-1]", Array{40, 30, 20, 10});
  expect("v[1:99:2]", Array{20, 40});
  expect("v[:][1:][0]", 20);
  expect("m[0,1]", 2);
  expect("m[1][2]", 6);
  expect("m[:,0]", Array{1, 4});
  expect("m[1:,::2]", Array{{4, 6}});
  expect("v[:2,newaxis]", column({10, 20}));
  expect("(2*v)[1]", 40);
  expect("[5,6][1]", 6);
}

BOOST_AUTO_TEST_CASE(a_list_or_a_mask_picks_along_any_axis) {
  expect("v[[0,0,2]]", Array{10, 10, 30});
  expect("v[[[0],[-1]]]", column({10, 40}));
  expect("m[:,[2,0]]", Array{{3, 1}, {6, 4}});
  expect("m[1,[2,0]]", Array{6, 4});
  expect("m[[1,1,0],0]", Array{4, 4, 1});
  expect("t[:,:,[1]]", sb::reshape(Array{1, 3, 5, 7}, {2, 2, 1}));
  expect("t[:,[1],:]", Array{{{2, 3}}, {{6, 7}}});
  expect("m[:,[[0,1]]]", Array{{{1, 2}}, {{4, 5}}});
  expect("v[v>25]", Array{30, 40});
  expect("m[m>2]", Array{3, 4, 5, 6});
  expect("m[:,m[0]!=2]", Array{{1, 3}, {4, 6}});
  expect_number("sum([5,7][[x<0, x>0]])", 7);
  expect("sum(v[[]])", 0);
}

BOOST_AUTO_TEST_CASE(axes_are_given_by_position_or_by_name) {
  expect("sum(m)", 21);
  expect("sum(m, 0)", Array{5, 7, 9});
  expect("sum(m, axis=-1)", Array{6, 15});
  expect("sum(t, [0,2])", Array{10, 18});
  expect("sum(m, keepdims=true, axis=1)", column({6, 15}));
  expect("sum(m, keepdims=true)", column({21}));
}

BOOST_AUTO_TEST_CASE(a_formula_is_an_objective) {
  const Formula formula("x*sin(y)");
  const Params point{{"y", 2.0}, {"x", 3.0}, {"unused", 1.0}};
  const Params gradient = sb::grad(formula, point);
  BOOST_TEST(near(gradient["x"], std::sin(2)));
  BOOST_TEST(near(gradient["y"], 3 * std::cos(2)));
  BOOST_TEST(same(gradient["unused"], 0.0));
  BOOST_TEST(fmt::to_string(sb::check_gradient(formula, point).verdict) == "pass");

  const std::vector numbers{3.0, 2.0};
  BOOST_TEST(near(sb::grad(formula, numbers)[1], 3 * std::cos(2)));
  const Array second{{0, std::cos(2)}, {std::cos(2), -3 * std::sin(2)}};
  BOOST_TEST(near(sb::hessian(formula, numbers), second));
}

BOOST_AUTO_TEST_CASE(an_exponent_of_two_that_is_a_name_keeps_its_slope) {
  const Formula formula("sum([3,5]^p)");
  const double slope = 9 * std::log(3) + 25 * std::log(5);
  BOOST_TEST(near(sb::grad(formula, Params{{"p", 2.0}})["p"], slope));
  BOOST_TEST(near(sb::grad(formula, std::vector{2.0})[0], slope));
}

BOOST_AUTO_TEST_CASE(data_gives_names_that_have_no_gradient) {
  const Formula formula("sum((a[group] - y)^2)");
  const Params data{{"y", Array{1, 2, 4}}, {"group", Indices{0, 1, 1}}};
  const auto loss = [&](const Params& p) { return formula(p, data); };
  BOOST_TEST(same(sb::grad(loss, Params{{"a", Array{0, 0}}})["a"], Array{-2, -12}));
}

BOOST_AUTO_TEST_CASE(threads_share_a_formula) {
  const Formula formula("sum([1,2,3]*x^2)");
  std::vector<double> slopes(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(slopes.size());
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      threads.emplace_back([&, i] { slopes[i] = sb::grad(formula, Params{{"x", i}})["x"].item(); });
    }
  }
  BOOST_TEST(slopes == std::vector<double>({0, 12, 24, 36}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_point_holds_numbers_and_arrays_in_order) {
  const Params point =
      sb::parse_point("y=-1.5e1, x = pi/2,v=[1,2],m=[[1],[-inf]],`a b`=1,none=[],");
  BOOST_TEST(point.size() == 6U);
  BOOST_TEST(point.begin()->name == "y");
  BOOST_TEST(same(point["y"], -15.0));
  BOOST_TEST(same(point["x"], std::numbers::pi / 2));
  BOOST_TEST(same(point["v"], Array{1, 2}));
  BOOST_TEST(same(point["m"], column({1, -inf})));
  BOOST_TEST((point["a b"].dtype() == sb::DType::float64));
  BOOST_TEST(point["none"].size() == 0U);
  BOOST_TEST(sb::parse_point(" ").size() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
