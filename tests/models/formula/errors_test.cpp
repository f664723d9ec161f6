#include <boost/test/unit_test.hpp>
#include <switchback/models.hpp>

#include "support/small_stack.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Formula;

namespace {

Tensor evaluate(std::string_view text) {
  return Formula(text)({{"x", 3.0}, {"y", 2.0}, {"v", Array{1, 2, 3}}, {"rate", 1.0}});
}

template <class Read>
sb::FormulaError fault_in(std::string_view text, Read read) {
  try {
    read(text);
  } catch (const sb::FormulaError& error) {
    return error;
  }
  return {"nothing was thrown", std::string::npos};
}

std::string message_of(std::string_view text) {
  return fault_in(text, evaluate).what();
}

/// `marked` is the text with a § before the place of its fault.
template <class Read = decltype(&evaluate)>
void expect_fault(std::string marked, std::string_view words, Read read = evaluate) {
  const std::size_t place = marked.find("§");
  const sb::FormulaError error = fault_in(marked.erase(place, std::string_view("§").size()), read);
  BOOST_TEST_CONTEXT(error.what()) {
    BOOST_TEST(error.offset() == place);
    BOOST_TEST(std::string_view(error.what()).contains(words), words);
  }
}

std::string repeat(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text += piece;
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(formula_errors)

BOOST_AUTO_TEST_CASE(the_message_ends_with_a_caret_under_the_place) {
  BOOST_TEST(message_of("x*Sin(y)") ==
             "formula, column 3: there is no function 'Sin'. Did you mean 'sin'?\n"
             "  x*Sin(y)\n"
             "    ^~~");
}

BOOST_AUTO_TEST_CASE(the_caret_allows_for_tabs_lines_and_wide_characters) {
  BOOST_TEST(message_of("x\t+\t$").ends_with("\n  x + $\n      ^"));
  BOOST_TEST(message_of("θ×$").ends_with("\n  θ×$\n    ^"));
  BOOST_TEST(message_of("θ×$").starts_with("formula, column 3:"));
  BOOST_TEST(message_of("変数*$").ends_with("\n  変数*$\n       ^"));
  BOOST_TEST(message_of("x\u0302*$").ends_with("\n  x\u0302*$\n    ^"));
  BOOST_TEST(message_of("x +\ny * $\n+ 1").starts_with("formula, line 2, column 5:"));
  BOOST_TEST(message_of("x +\ny * $\n+ 1").ends_with("\n  y * $\n      ^"));
}

BOOST_AUTO_TEST_CASE(a_long_formula_is_shown_as_an_excerpt) {
  const std::string message = message_of(repeat("θ+", 5000) + "$" + repeat("+y", 5000));
  const std::string line = "  ...+" + repeat("θ+", 17) + "$" + repeat("+y", 17) + "...";
  BOOST_TEST(message.ends_with("\n" + line + "\n" + repeat(" ", 40) + "^"), message);
  BOOST_TEST(message_of(repeat("z", 100'000)).size() < 400U);
}

BOOST_AUTO_TEST_CASE(control_characters_and_broken_utf8_are_not_echoed) {
  expect_fault("x+§\x1b[0m", "U+001B");
  BOOST_TEST(!message_of("x+\x1b[0m").contains('\x1b'));
  expect_fault("x+§\xE9", "not valid UTF-8");
  expect_fault("x+§\xC0\xAD", "not valid UTF-8");
  BOOST_TEST(message_of("x+\xE9").ends_with("\n  x+?\n    ^"));
}

BOOST_AUTO_TEST_CASE(bad_syntax_is_named) {
  expect_fault("§", "empty");
  expect_fault("x+§ ", "missing after '+'");
  expect_fault("x*§/2", "missing before '/'");
  expect_fault("(§)", "missing before ')'");
  expect_fault("sin§(x", "'sin(' is never closed");
  expect_fault("x§)", "closes nothing");
  expect_fault("[x§)", "needs ']'");
  expect_fault("v[§]", "missing before ']'");
  expect_fault("v[1:2:3§:4]", "two colons");
  expect_fault("v[§newaxis+1]", "stands alone");
  expect_fault("1.2§.3", "one decimal point");
  expect_fault("§1e999", "beyond float64");
  expect_fault("x+§`a", "never closed");
  expect_fault("x+§'a'", "backquotes");
}

BOOST_AUTO_TEST_CASE(habits_from_elsewhere_get_their_remedy) {
  expect_fault("2§x", "2*x");
  expect_fault("(x+1)§(x-1)", "write * between them");
  expect_fault("§x(1+y)", "x*(...)");
  expect_fault("sin §x", "sin(x)");
  expect_fault("y §= x", "==");
  expect_fault("where(§x=0, 1, 2)", "==");
  expect_fault("1§,5*x", "Decimals take a point");
  expect_fault("x*(1§,5)", "Decimals take a point");
  expect_fault("§sin(1,5)", "Decimals take a point");
  expect_fault("1<x§<2", "a < x && x < b");
  expect_fault("0 < x+1 §== y", "do not chain");
  expect_fault("np§.sin(x)", "no prefix");
  expect_fault("x§²", "x^2");
  expect_fault("§|x|", "abs(x)");
  expect_fault("x§!", "tgamma(n+1)");
  expect_fault("x §% 2", "fmod");
  expect_fault("x/§/2", "floor");
  expect_fault("x>0 §? 1 : 2", "where");
  expect_fault("x §if y else 0", "where");
  expect_fault("[1 §2]", "a comma or an operator");
  expect_fault("[1,2§;3,4]", "[[1,2],[3,4]]");
  expect_fault("sum(v, (0§, 1))", "square brackets");
  expect_fault("§max(x, y, 1)", "max([a, b, c])");
}

BOOST_AUTO_TEST_CASE(an_unknown_name_gets_the_nearest_known_one) {
  expect_fault("§sqtr(x)", "'sqrt'");
  expect_fault("§LOG(x)", "'log'");
  expect_fault("§log_sum_exp(v)", "'logsumexp'");
  expect_fault("§normal(x, 0, 1)", "normal_lpdf(y, mu, sigma)");
  expect_fault("§std(v)", "stddev");
  expect_fault("x+§rat+rat", "Did you mean 'rate'?");
  expect_fault("§X", "Did you mean 'x'?");
  expect_fault("§xy", "x*y");
  expect_fault("2*§Pi", "'pi'");
  expect_fault("§e^x", "exp(x)");
  expect_fault("§sin[x]", "sin(x)");
  expect_fault("§z", "'z' has no value. These have values: x, y, v, rate.");
}

BOOST_AUTO_TEST_CASE(wrong_arguments_show_the_right_call) {
  expect_fault("1+§log(x, 2)", "log takes 1 argument, not 2: log(x).");
  expect_fault("§pow(x)", "takes 2 arguments, not 1");
  expect_fault("§sum()", "takes 1 to 3 arguments, not 0");
  expect_fault("§sum(axis=0)", "not 0");
  expect_fault("sum(v, §axes=0)", "Did you mean 'axis'?");
  expect_fault("sum(v, 0, §axis=0)", "twice");
  expect_fault("sum(v, axis=0, §true)", "cannot follow");
  expect_fault("§sum(v, 0.5)", "axis must be a whole number, not 0.5");
  expect_fault("§sum([v,v], 0, 1)", "keepdims must be true or false");
}

BOOST_AUTO_TEST_CASE(shapes_and_indices_that_do_not_fit_point_at_the_operation) {
  expect_fault("x + v§*[1,2]", "(3) and (2)");
  expect_fault("v §@ [1,2]", "matmul");
  expect_fault("1+§sum(v, 1)", "axis");
  expect_fault("§[v, [1,2]]", "element 1 has (2)");
  expect_fault("v§[3]", "out of range");
  expect_fault("v§[[0,-4]]", "out of range");
  expect_fault("v§[1.5]", "whole number, not 1.5");
  expect_fault("v§[nan]", "whole number");
  expect_fault("v§[:inf]", "2^53");
  expect_fault("v§[0,1]", "too many");
  expect_fault("v§[x>0]", "truth value");
  expect_fault("x§[0]", "single number");
  expect_fault("[v,v]§[[0],[1]]", "only one subscript");
}

BOOST_AUTO_TEST_CASE(a_name_cannot_mean_two_things) {
  BOOST_TEST(refuses([] { return Formula("2*pi")({{"pi", 0.3}}); }, {"constant", "`pi`"}));
  BOOST_TEST(same(Formula("2*`pi`")({{"pi", 0.25}}), 0.5));
  BOOST_TEST(refuses([] { return Formula("x")({{"x", 1.0}}, {{"x", 2.0}}); }, {"'x' is both"}));
  BOOST_TEST(refuses([] { return Formula("x+y")(std::vector<sb::Scalar>{1}); }, {"2 names"}));
}

BOOST_AUTO_TEST_CASE(a_bad_point_gets_a_caret_too) {
  expect_fault("x=1§,5", "Decimals take a point", sb::parse_point);
  expect_fault("v=[5,7],m=§[true,false]", "v[m>0]", sb::parse_point);
  expect_fault("m=§[1,2]>1", "v[m>0]", sb::parse_point);
  expect_fault("x=1 §y=2", "a comma", sb::parse_point);
  expect_fault("x=1,y§", "y=1", sb::parse_point);
  expect_fault("x=§", "missing after '='", sb::parse_point);
  expect_fault("x=1,§,y=2", "a name is missing", sb::parse_point);
  expect_fault("x=1,§x=2", "twice", sb::parse_point);
  expect_fault("x=1,y=2*§x", "'x' is a name", sb::parse_point);
  expect_fault("x=§NaN", "'nan'", sb::parse_point);
  expect_fault("§pi=3", "constant", sb::parse_point);
  expect_fault("m=§[[1,2],[3]]", "one shape", sb::parse_point);
}

BOOST_AUTO_TEST_CASE(any_mix_of_tokens_evaluates_or_is_refused_with_a_place) {
  const std::vector<std::string_view> tokens{
      "x", "v", "0", "2", "-", "+",    "*",    "^",     "@",       "<",    "!", "(", ")", "[",
      "]", "]", ",", ":", " ", "sum(", "max(", "axis=", "newaxis", "true", "`", "'", "θ", "."};
  sb::Random random(1);
  int evaluated = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto count = 1 + random.below(7); count > 0; --count) {
      text += tokens[random.below(tokens.size())];
    }
    const std::size_t place = fault_in(text, evaluate).offset();
    evaluated += place == std::string::npos ? 1 : 0;
    BOOST_TEST_REQUIRE((place == std::string::npos || place <= text.size()), text);
  }
  BOOST_TEST(evaluated > 100);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(formula_limits)

BOOST_AUTO_TEST_CASE(text_past_a_limit_is_refused) {
  const std::size_t deepest = Formula::max_nesting;
  expect_fault(repeat("(", deepest) + "§" + repeat("[", 100'000), "limit of 1000");
  expect_fault(repeat("sin(", deepest) + "§sin(x", "limit of 1000");
  const std::string longest = "x" + std::string(Formula::max_length - 1, ' ');
  BOOST_TEST(same(evaluate(longest), 3.0));
  BOOST_TEST(refuses([&] { return Formula(longest + " "); }, {"limit of 10000000 bytes"}));
  std::string point;
  for (std::size_t i = 0; i < sb::max_point_names; ++i) {
    point += fmt::format("x{}=1,", i);
  }
  expect_fault(point + "§y=1", "limit of 10000", sb::parse_point);
}

BOOST_AUTO_TEST_CASE(long_and_deep_formulas_need_little_stack) {
  const std::size_t deepest = Formula::max_nesting;
  const std::vector<std::pair<std::string, double>> slopes_at_one{
      {"x" + repeat("+x", 99'999), 100'000},
      {repeat("-", 100'001) + "x", -1},
      {"x" + repeat("^1", 100'000), 1},
      {repeat("(x+", deepest) + "0" + repeat(")", deepest), 1000},
      {repeat("abs(", deepest) + "x" + repeat(")", deepest), 1},
      {"sum([" + repeat("x,", 10'000) + "])", 10'000},
  };
  for (const auto& row : slopes_at_one) {
    double by_tensors = 0;
    double by_scalars = 0;
    run_on_small_stack([&] {
      const Formula formula(row.first);
      by_tensors = sb::grad(formula, Params{{"x", 1.0}})["x"].item();
      by_scalars = sb::grad(formula, std::vector{1.0})[0];
    });
    BOOST_TEST(by_tensors == row.second);
    BOOST_TEST(by_scalars == row.second);
  }
}

BOOST_AUTO_TEST_SUITE_END()
