#include <boost/test/unit_test.hpp>

#include "programs/command/run.hpp"

using namespace support;

BOOST_AUTO_TEST_SUITE(usage)

BOOST_AUTO_TEST_CASE(help_shows_an_example) {
  const std::vector<std::vector<std::string>> requests{
      {"--help"}, {"-h"}, {"help", "grad"}, {"grad", "--help"}, {"grad", "-h"}};
  for (const auto& request : requests) {
    const Outcome outcome = run_switchback(request);
    BOOST_TEST(outcome.status == 0);
    BOOST_TEST(holds(outcome.out, R"-(switchback grad "x*sin(y)" --at x=1,y=2)-"));
  }
}

BOOST_AUTO_TEST_CASE(version_is_the_projects) {
  const Outcome outcome = run_switchback({"--version"});
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(outcome.out == "switchback " SWITCHBACK_VERSION "\n");
}

BOOST_AUTO_TEST_CASE(bad_usage_names_the_fault) {
  expect_refusal({}, "Usage:");
  expect_refusal({"grd"}, "Did you mean 'grad'?");
  expect_refusal({"grad"}, "FORMULA is missing");
  expect_refusal({"grad", "x", "--hesian"}, "Did you mean '--hessian'?");
  expect_refusal({"grad", "x", "--at"}, "'--at'");
  expect_refusal({"grad", "x", "--at", "x=1,", "y=2"}, "'y=2' is one argument too many");
}

BOOST_AUTO_TEST_SUITE_END()
