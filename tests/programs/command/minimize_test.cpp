#include <boost/test/unit_test.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "programs/command/run.hpp"

using namespace support;

namespace {

const std::string valley = "100*(y-x^2)^2 + (1-x)^2";

/// The status must be 0 for a run that converged, and 1 otherwise.
nlohmann::json found(const std::string& formula, const std::string& start,
                     std::vector<std::string> words = {}) {
  words.insert(words.begin(), {"minimize", formula, "--start", start, "--json"});
  const Outcome outcome = run_switchback(words);
  BOOST_TEST_REQUIRE(outcome.err == "");
  auto json = nlohmann::json::parse(outcome.out);
  BOOST_TEST(outcome.status == (json["status"] == "converged" ? 0 : 1));
  return json;
}

void check_converged(const nlohmann::json& result, double x) {
  BOOST_TEST(result["status"] == "converged", result);
  BOOST_TEST(result["parameters"]["x"].get<double>() == x, boost::test_tools::tolerance(1e-6));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(minimize)

BOOST_AUTO_TEST_CASE(falls_into_no_trap_at_its_defaults) {
  check_converged(found("50*x - log(x)", "x=0.5"), 0.02);
  check_converged(found("where(x>0, 50*x - log(x), inf)", "x=0.5"), 0.02);
  check_converged(found("exp(2000*x) - 4000*x", "x=-0.25"), std::log(2) / 2000);
  check_converged(found("1e-12*(" + valley + ")", "x=-1.2,y=1"), 1);
  check_converged(found("1e12+" + valley, "x=-1.2,y=1"), 1);
  BOOST_TEST(found("x - log(x)", "x=-1")["status"] == "non_finite_start");
  BOOST_TEST(found("-x", "x=0")["status"] == "diverged");
}

BOOST_AUTO_TEST_CASE(runs_every_method) {
  for (const char* name :
       {"L-BFGS", "bfgs", "newton", "newton-cg", "cg", "proximal", "gd", "sgd", "momentum",
        "nesterov", "adagrad", "rmsprop", "adadelta", "Adam", "adamw", "amsgrad", "lm"}) {
    const auto result = found("(x-0.5)^2", "x=1", {"--optimizer", name});
    BOOST_TEST(std::abs(result["parameters"]["x"].get<double>() - 0.5) < 0.01, name);
  }
}

BOOST_AUTO_TEST_CASE(takes_the_step_that_it_is_given) {
  const auto result =
      found("x^2", "x=8", {"--optimizer", "gd", "--step", "0.25", "--max-iterations", "2"});
  BOOST_TEST(result["status"] == "budget_spent");
  BOOST_TEST(result["parameters"]["x"] == 2);
  check_converged(found(valley, "x=-1.2,y=1", {"--optimizer", "gd", "--step", "barzilai-borwein"}),
                  1);
}

BOOST_AUTO_TEST_CASE(says_what_kind_of_point_it_found) {
  BOOST_TEST(found(valley, "x=-1.2,y=1")["kind"] == "minimum");
  BOOST_TEST(found("x*exp(-x)", "x=0", {"--maximize"})["kind"] == "maximum");
  BOOST_TEST(found("x^2-y^2", "x=1,y=0")["kind"] == "saddle");
  BOOST_TEST(found("x^4", "x=1.3")["kind"] == "inconclusive");
  BOOST_TEST(
      holds(run_switchback({"minimize", "x^2", "--start", "x=1"}).out, "point         minimum"));
}

BOOST_AUTO_TEST_CASE(keeps_to_bounds_and_penalties) {
  const auto bounded = found(valley, "x=-1.2,y=1", {"--upper", "x=0.5"});
  BOOST_TEST(bounded["parameters"]["x"] == 0.5);
  BOOST_TEST(bounded["kind"] == "minimum");
  BOOST_TEST(found("(x-0.3)^2", "x=5", {"--l1", "1"})["parameters"]["x"] == 0);
}

BOOST_AUTO_TEST_CASE(fits_residuals_and_solves_equations) {
  check_converged(found("x-[1,2,3,4,100]", "x=0", {"--optimizer", "lm"}), 22);
  check_converged(found("x-[1,2,3,4,100]", "x=0", {"--optimizer", "lm", "--loss", "huber"}), 3);
  check_converged(found("[x^2+y^2-8, x-y]", "x=3,y=1", {"--solve"}), 2);
  BOOST_TEST(found("x^2+1", "x=3", {"--solve"})["status"] == "no_root");
}

BOOST_AUTO_TEST_CASE(refuses_bad_options) {
  const auto refuses = [](std::vector<std::string> words, std::string_view message) {
    words.insert(words.begin(), {"minimize", "x^2", "--start", "x=1"});
    expect_refusal(words, message);
  };
  refuses({"--optimizer", "adan"}, "Did you mean 'adam'?");
  refuses({"--step", "-1"}, "step is -1");
  refuses({"--momentum", "0.5"}, "has no --momentum");
  refuses({"--max-iterations", "-1"}, "--max-iterations is -1");
  refuses({"--lower", "2", "--upper", "1"}, "no number lies");
  refuses({"--lower", "z=0"}, "names 'z'");
  refuses({"--loss", "huber"}, "lm alone");
  refuses({"--optimizer", "lm", "--maximize"}, "cannot --maximize");
}

BOOST_AUTO_TEST_SUITE_END()
