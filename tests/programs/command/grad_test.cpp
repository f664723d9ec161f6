#include <boost/test/unit_test.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "programs/command/run.hpp"

using namespace support;

namespace {

std::string output_of(std::vector<std::string> words, const std::string& input = "") {
  words.insert(words.begin(), "grad");
  const Outcome outcome = run_switchback(words, input);
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(outcome.err == "");
  return outcome.out;
}

nlohmann::json json_of(const std::string& formula, const std::string& point) {
  return nlohmann::json::parse(output_of({formula, "--at", point, "--json"}));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(grad)

BOOST_AUTO_TEST_CASE(the_table_lines_up_decimal_points) {
  BOOST_TEST(output_of({"x*sum(θ^2)", "--at", "x=2,θ=[0.5,-10]", "--hessian"}) ==
             "value   200.5\n"
             "\n"
             "name   at      gradient\n"
             "x        2     100.25\n"
             "θ[0]     0.5     2\n"
             "θ[1]   -10     -40\n"
             "\n"
             "hessian   x     θ[0]   θ[1]\n"
             "x           0   1      -20\n"
             "θ[0]        1   4        0\n"
             "θ[1]      -20   0        4\n");
}

BOOST_AUTO_TEST_CASE(json_has_every_digit, *boost::unit_test::tolerance(1e-15)) {
  const nlohmann::json answer = json_of("x*sin(y)", "x=3,y=2");
  BOOST_TEST(answer["value"].get<double>() == 3 * std::sin(2));
  BOOST_TEST(answer["gradient"]["x"].get<double>() == std::sin(2));
  BOOST_TEST(answer["gradient"]["y"].get<double>() == 3 * std::cos(2));
}

BOOST_AUTO_TEST_CASE(json_keeps_the_order_and_shapes_of_the_point) {
  BOOST_TEST(output_of({"z*sum(m)+sum(e)", "--at", "z=2,m=[[1,2]],e=[]", "--json", "--hessian"}) ==
             R"({"value":6.0,"gradient":{"z":3.0,"m":[[2.0,2.0]],"e":[]},)"
             R"("hessian":[[0.0,1.0,1.0],[1.0,0.0,0.0],[1.0,0.0,0.0]]})"
             "\n");
}

BOOST_AUTO_TEST_CASE(json_has_strings_for_numbers_that_are_not_finite) {
  BOOST_TEST(json_of("sqrt(x) - sqrt(y) + log(z)", "x=0,y=0,z=-1") ==
             R"({"value":"nan","gradient":{"x":"inf","y":"-inf","z":"nan"}})"_json);
}

BOOST_AUTO_TEST_CASE(the_table_names_the_operation_that_made_a_nan_or_an_infinity) {
  const std::string forward = output_of({"2*exp(log(x))", "--at", "x=-1"});
  BOOST_TEST(forward.starts_with("value   nan\n"));
  BOOST_TEST(holds(forward, "log"), forward);
  BOOST_TEST(holds(output_of({"1+sqrt(x)", "--at", "x=0"}), "sqrt"));
  BOOST_TEST(holds(output_of({"x+log(0)", "--at", "x=0"}), "log"));
  BOOST_TEST(!holds(output_of({"where(x>0, sqrt(x), 0)", "--at", "x=-1"}), "sqrt"));
}

BOOST_AUTO_TEST_CASE(a_formula_may_begin_with_minus_signs) {
  BOOST_TEST(json_of("-x^2", "x=3")["value"] == -9);
  BOOST_TEST(json_of("-h", "h=3")["value"] == -3);
  BOOST_TEST(json_of("-1", "")["value"] == -1);
  BOOST_TEST(json_of("--x*2", "x=-3")["value"] == -6);
  BOOST_TEST(output_of({"--at=x=3", "-x"}).starts_with("value   -3\n"));
}

BOOST_AUTO_TEST_CASE(a_point_may_come_in_parts_and_a_formula_from_standard_input) {
  BOOST_TEST(
      output_of({"-", "--at", "x=3", "--at", "y=4"}, "x *\ny\n").starts_with("value   12\n"));
  BOOST_TEST(output_of({"2^10"}) == "value   1024\n");
}

BOOST_AUTO_TEST_CASE(bad_input_is_pointed_at) {
  expect_refusal({"grad", "2x", "--at", "x=1", "--json"}, "\n  2x\n   ^\n");
  expect_refusal({"grad", "x*y", "--at", "x=1"}, "\n  x*y\n    ^\n");
  expect_refusal({"grad", "x", "--at", "x=1,5"}, "\n  x=1,5\n     ^\n");
  expect_refusal({"grad", "2*v", "--at", "v=[1,2]"}, "one number");
  expect_refusal({"grad", "sum(v)", "--at", "v=broadcast(1,2001)", "--hessian"}, "at most 2000");
}

BOOST_AUTO_TEST_SUITE_END()
