#include <boost/test/unit_test.hpp>
#include <cmath>
#include <switchback/check/numerical_gradient.hpp>

namespace sb = switchback;
using Vector = std::vector<double>;

namespace {

double cubic(const Vector& x) {
  return x[0] * x[0] * x[0] + 5 * x[1];
}

}  // namespace

BOOST_AUTO_TEST_SUITE(numerical_gradient)

BOOST_AUTO_TEST_CASE(textbook_differences_keep_their_textbook_errors) {
  // 3x^2 + 3xd + d^2 and 3x^2 + d^2
  BOOST_TEST(sb::forward_difference(cubic, Vector{2, 1}, 0.5) == (Vector{15.25, 5}));
  BOOST_TEST(sb::central_difference(cubic, Vector{2, 1}, 0.5) == (Vector{12.25, 5}));
}

BOOST_AUTO_TEST_CASE(a_step_of_zero_is_refused) {
  BOOST_CHECK_THROW(sb::forward_difference(cubic, Vector{2, 1}, 0), sb::Error);
  BOOST_CHECK_THROW(sb::central_difference(cubic, Vector{2, 1}, std::nan("")), sb::Error);
}

BOOST_AUTO_TEST_CASE(the_chosen_steps_suit_the_function, *boost::unit_test::tolerance(1e-7)) {
  BOOST_TEST(sb::numerical_gradient(cubic, Vector{2, 1})[0] == 12);
  BOOST_TEST(sb::numerical_gradient([](double x) { return std::log(x); }, 1e-8) == 1e8);
  BOOST_TEST(sb::numerical_gradient([](double x) { return std::sin(1e6 * x); }, 0.3) ==
             1e6 * std::cos(3e5));
  BOOST_TEST(sb::numerical_gradient([](double x) { return x < 0 ? std::nan("") : std::exp(x); },
                                    0.0) == 1);
}

BOOST_AUTO_TEST_CASE(outside_the_domain_there_is_no_slope) {
  BOOST_TEST(std::isnan(sb::numerical_gradient([](double x) { return std::sqrt(x); }, -1.0)));
}

BOOST_AUTO_TEST_SUITE_END()
