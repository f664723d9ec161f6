#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <switchback/error.hpp>
#include <switchback/ops/random.hpp>
#include <vector>

namespace sb = switchback;

BOOST_AUTO_TEST_SUITE(random_numbers)

BOOST_AUTO_TEST_CASE(a_seed_gives_the_stream_that_the_standard_fixes) {
  sb::Random random(5489);
  const sb::Tensor draws = random.uniform({10'000});
  const std::uint64_t ten_thousandth = 9981545732273789042U;  // [rand.predef]
  BOOST_TEST(draws.elements<double>().back() == static_cast<double>(ten_thousandth >> 11) / 0x1p53);
}

BOOST_AUTO_TEST_CASE(a_seed_gives_one_shuffle_everywhere) {
  std::vector<int> items{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  sb::Random(7).shuffle(items);
  // From a separate implementation of the Mersenne twister and of Fisher and Yates's shuffle.
  BOOST_TEST(items == (std::vector<int>{0, 7, 4, 9, 3, 1, 2, 8, 6, 5}));
}

BOOST_AUTO_TEST_CASE(every_order_is_equally_likely) {
  sb::Random random(1);
  std::map<std::vector<int>, int> counts;
  for (int trial = 0; trial < 60'000; ++trial) {
    std::vector<int> items{0, 1, 2};
    random.shuffle(items);
    ++counts[items];
  }
  BOOST_TEST(counts.size() == 6U);
  for (const auto& [order, count] : counts) {
    BOOST_TEST(std::abs(count - 10'000) < 450);  // five standard deviations
  }
}

BOOST_AUTO_TEST_CASE(below_does_not_favour_small_numbers) {
  sb::Random random(2);
  const std::uint64_t third = std::uint64_t{1} << 62;
  int small = 0;
  for (int trial = 0; trial < 9000; ++trial) {
    small += random.below(3 * third) < third ? 1 : 0;
  }
  BOOST_TEST(std::abs(small - 3000) < 225);  // a plain remainder would give 4500
}

BOOST_AUTO_TEST_CASE(float32_draws_are_never_rounded_up) {
  const sb::Tensor narrow = sb::Random(3).uniform({20, 50}, sb::DType::float32);
  const sb::Tensor wide = sb::Random(3).uniform({20, 50});
  BOOST_TEST(to_string(narrow.shape()) == "(20, 50)");
  for (std::size_t i = 0; i < wide.size(); ++i) {
    const double cut = wide.elements<double>()[i] - narrow.elements<float>()[i];
    BOOST_TEST((cut >= 0 && cut < 0x1p-24));
  }
}

BOOST_AUTO_TEST_CASE(normal_draws_have_the_normal_moments) {
  const sb::Tensor draws = sb::Random(4).normal({100'001});
  const auto moment = [&](int order) {
    double total = 0;
    for (const double draw : draws.elements<double>()) {
      total += std::pow(draw, order);
    }
    return total / static_cast<double>(draws.size());
  };
  BOOST_TEST(std::abs(moment(1)) < 0.016);
  BOOST_TEST(std::abs(moment(2) - 1) < 0.023);
  BOOST_TEST(std::abs(moment(4) - 3) < 0.16);
}

BOOST_AUTO_TEST_CASE(impossible_draws_are_refused) {
  sb::Random random(0);
  BOOST_CHECK_THROW(random.below(0), sb::Error);
  BOOST_CHECK_THROW(random.uniform({2}, sb::DType::int64), sb::Error);
  BOOST_CHECK_THROW(random.normal({2}, sb::DType::boolean), sb::Error);
}

BOOST_AUTO_TEST_SUITE_END()
