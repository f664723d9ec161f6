#include <boost/test/unit_test.hpp>
#include <switchback/models.hpp>

namespace sb = switchback;
using Labels = xt::xarray<std::int64_t>;

BOOST_AUTO_TEST_SUITE(one_hot)

BOOST_AUTO_TEST_CASE(marks_each_label_on_a_new_last_axis) {
  const sb::Tensor marks = sb::one_hot(Labels{2, 0}, 3);
  BOOST_TEST(marks.dtype() == sb::DType::float64);
  BOOST_TEST((marks.array() == xt::xarray<double>{{0, 0, 1}, {1, 0, 0}}));
}

BOOST_AUTO_TEST_CASE(takes_labels_of_any_rank_and_gives_any_type) {
  const sb::Tensor marks = sb::one_hot(Labels{{1, 0}, {0, 0}}, 2, sb::DType::float32);
  BOOST_TEST(marks.dtype() == sb::DType::float32);
  BOOST_TEST(marks.shape() == (sb::Shape{2, 2, 2}));
  BOOST_TEST((sb::one_hot(1, 2).array() == xt::xarray<double>{0, 1}));
}

BOOST_AUTO_TEST_CASE(refuses_labels_that_name_no_class) {
  BOOST_CHECK_THROW(sb::one_hot(Labels{0, 3}, 3), sb::Error);
  BOOST_CHECK_THROW(sb::one_hot(Labels{-1, 0}, 3), sb::Error);
  BOOST_CHECK_THROW(sb::one_hot(xt::xarray<double>{0.5, 1}, 3), sb::Error);
}

BOOST_AUTO_TEST_SUITE_END()
