#include <filesystem>
#include <nlohmann/json.hpp>

#include "run.hpp"

using namespace support;
using Json = nlohmann::json;
using boost::test_tools::tolerance;

namespace {

/// y = 7 + 2 x, with the residuals 1, -1, -1 and 1.
constexpr const char* line = "x;Y\n-3;2,0\n-1;4\n1;8\n3;14\n5;\n";

}  // namespace

BOOST_AUTO_TEST_SUITE(fit_command)

BOOST_AUTO_TEST_CASE(a_model_and_a_formula_give_the_same_line) {
  const Outcome model =
      run_switchback({"fit", "-", "--model", "linear", "--target", "y", "--json"}, line);
  const Outcome formula = run_switchback(
      {"fit", "-", "--formula", "y = intercept + b*x", "--start", "intercept=0,b=1", "--json"},
      line);
  for (const Outcome& outcome : {model, formula}) {
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    const Json answer = Json::parse(outcome.out);
    BOOST_TEST(answer["status"] == "converged");
    BOOST_TEST(answer["rows"] == 4);
    BOOST_TEST(answer["rows_left_out"] == 1);
    BOOST_TEST(answer["parameters"]["intercept"].get<double>() == 7, tolerance(1e-9));
    BOOST_TEST(answer["standard_errors"]["intercept"].get<double>() == std::sqrt(0.5),
               tolerance(1e-9));
  }
}

BOOST_AUTO_TEST_CASE(separable_classes_end_with_status_1_and_epochs_with_0) {
  const std::string apart = "x,label\n1,a\n2,a\n3,b\n4,b\n";
  const Outcome logistic = run_switchback({"fit", "-", "--model", "logistic"}, apart);
  BOOST_TEST(logistic.status == 1);
  BOOST_TEST(holds(logistic.out, "separable"));
  BOOST_TEST(run_switchback({"fit", "-", "--model", "perceptron"}, apart).status == 0);
}

BOOST_AUTO_TEST_CASE(a_saved_model_predicts_a_row_for_each_row) {
  const std::string path =
      std::filesystem::temp_directory_path() / ("switchback-" + std::to_string(getpid()) + ".json");
  const std::string sizes = "kind,size\ncat,1\ncat,3\ndog,7\ndog,9\n";
  BOOST_TEST(
      run_switchback({"fit", "-", "--model", "linear", "--target", "size", "--save", path}, sizes)
          .status == 0);
  const Outcome outcome = run_switchback({"predict", path, "-"}, "id,KIND\n1,dog\n2,emu\n3,cat\n");
  std::filesystem::remove(path);
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(outcome.out == "prediction\n8\nNA\n2\n");
  BOOST_TEST(holds(outcome.err, "'emu'"));
}

BOOST_AUTO_TEST_CASE(bad_usage_is_refused) {
  expect_refusal({"fit", "-"}, "--model or --formula");
  expect_refusal({"fit", "-", "--model", "logistc"}, "Did you mean 'logistic'");
  expect_refusal({"fit", "-", "--model", "linear", "--hidden", "3"}, "--hidden is for mlp");
  expect_refusal({"fit", "-", "--formula", "a*x", "--start", "a=1"}, "no '='");
  expect_refusal({"fit", "absent.csv", "--model", "linear"}, "'absent.csv' cannot be read");
  expect_refusal({"predict", "absent.json", "-"}, "'absent.json' cannot be read");
}

BOOST_AUTO_TEST_SUITE_END()
