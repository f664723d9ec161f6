#include <boost/test/unit_test.hpp>

#include "flipped.hpp"

BOOST_AUTO_TEST_CASE(fails_with_the_report) {
  BOOST_TEST(check_flipped_slope());
}
