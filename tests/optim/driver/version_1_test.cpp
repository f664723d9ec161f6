// The files in version_1/ hold runs on `parabola_fit`, after five steps. They are never rewritten.
#include "optim/driver/runs.hpp"

using namespace by_hand;

namespace {

/// Another compiler may round the objective differently, so the bits need not be the same.
template <class Options>
void check_opens(std::string_view name, const sb::Method& method, const Options& options) {
  const auto whole = optimize(parabola_fit(), method, options);
  Session session(parabola_fit(), method, options);
  session.load(std::filesystem::path(VERSION_1_FOLDER) / name);
  BOOST_TEST(session.progress().iteration == 5U);
  const auto found = session.finish();
  BOOST_TEST(found.history.size() == whole.history.size());
  BOOST_TEST(found.x == whole.x, boost::test_tools::tolerance(1e-9)
                                     << boost::test_tools::per_element());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(version_1)

BOOST_AUTO_TEST_CASE(a_bounded_lbfgs_run_opens_and_goes_on) {
  check_opens("lbfgs.cbor", sb::LBFGS{},
              sb::Options{.max_iterations = 8, .history = true, .bounds = {-0.5, 9}});
}

BOOST_AUTO_TEST_CASE(adam_within_an_epoch_opens_and_goes_on) {
  check_opens("adam.cbor", sb::Adam{0.1},
              sb::BatchOptions{.batch_size = 3, .seed = 7, .history = true});
}

BOOST_AUTO_TEST_SUITE_END()
