#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "programs/command/run.hpp"

using namespace support;

namespace {

/// The status must be 0 for a pass, and 1 otherwise.
nlohmann::json found(std::vector<std::string> words) {
  words.insert(words.begin(), {"check", "--json"});
  const Outcome outcome = run_switchback(words);
  auto json = nlohmann::json::parse(outcome.out);
  BOOST_TEST(outcome.status == (json["verdict"] == "pass" ? 0 : 1));
  return json;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(check)

BOOST_AUTO_TEST_CASE(gives_each_verdict) {
  BOOST_TEST(found({"x*sin(y)", "--at", "x=1,y=2"})["verdict"] == "pass");
  BOOST_TEST(found({"x*sin(y)", "--at", "x=1,y=2", "--gradient", "x=sin(y)", "--gradient",
                    "y=x*cos(y)"})["verdict"] == "pass");
  BOOST_TEST(found({"x^3", "--at", "x=2", "--gradient", "x=-3*x^2"})["mistake"] == "sign");
  BOOST_TEST(found({"abs(x)", "--at", "x=0"})["verdict"] == "undecided");
}

BOOST_AUTO_TEST_CASE(prints_the_diagnosis_and_a_table) {
  const Outcome outcome =
      run_switchback({"check", "sum(v^3)", "--at", "v=[2,3]", "--gradient", "v=v^2"});
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST((holds(outcome.out, "1/3 times") && holds(outcome.out, "error bar")), outcome.out);
}

BOOST_AUTO_TEST_CASE(looks_around_the_point_unless_the_gradient_is_only_numbers) {
  BOOST_TEST(found({"x^3", "--at", "x=1", "--gradient", "x=3*x"})["verdict"] == "fail");
  BOOST_TEST(found({"x^3", "--at", "x=1", "--gradient", "x=3*x", "--points", "0"})["verdict"] ==
             "pass");
  BOOST_TEST(found({"x^3", "--at", "x=2", "--gradient", "x=12"})["verdict"] == "pass");
}

BOOST_AUTO_TEST_CASE(takes_several_slopes_in_one_option) {
  BOOST_TEST(found({"sum(v)+atan2(y,2)", "--at", "v=[2,3],y=5", "--gradient",
                    "y=2/hypot(y,2)^2, v=1"})["verdict"] == "pass");
}

BOOST_AUTO_TEST_CASE(sees_finer_errors_with_the_tape) {
  BOOST_TEST(found({"pi*x", "--at", "x=2", "--gradient", "x=3.141592654", "--tape"})["verdict"] ==
             "fail");
}

BOOST_AUTO_TEST_CASE(refuses_a_gradient_that_does_not_fit_the_point) {
  const auto refuses = [](const std::string& gradient, std::string_view words) {
    expect_refusal({"check", "x*y", "--at", "x=2,y=3", "--gradient", gradient}, words);
  };
  refuses("x=y", "no slope for 'y'");
  refuses("x=y,dy=x", "the point has no 'dy'");
  refuses("x=y,x=y", "given twice");
  refuses("x=y,y=(x", "gradient, column");
  refuses("x=y,y=z", "'z'");
  expect_refusal({"check", "x", "--at", "x=2", "--points", "-1"}, "--points is -1");
  expect_refusal({"check", "x", "--at", "x=2", "--tape"}, "needs a --gradient");
}

BOOST_AUTO_TEST_SUITE_END()
