#include <sstream>

#include "support/tensors.hpp"

using namespace support;

static_assert(!std::is_convertible_v<Tensor, double>);
static_assert(!std::is_constructible_v<double, Tensor>);
static_assert(!std::is_assignable_v<Tensor, double>, "t[0] = 1 must not compile");

BOOST_AUTO_TEST_SUITE(tensor)

BOOST_AUTO_TEST_CASE(any_xtensor_expression_keeps_its_elements_in_place) {
  const Array rows{{1, 2, 3}, {4, 5, 6}};
  const xt::xarray<double, xt::layout_type::column_major> columns = rows;
  BOOST_TEST(Tensor(columns).array() == rows);
  BOOST_TEST(Tensor(xt::xarray<double, xt::layout_type::column_major>(rows)).array() == rows);
  BOOST_TEST(Tensor(xt::transpose(rows)).array() == (Array{{1, 4}, {2, 5}, {3, 6}}));
  BOOST_TEST(Tensor(rows * 2).array<float>() == (xt::xarray<float>{{2, 4, 6}, {8, 10, 12}}));
  BOOST_TEST(Tensor(xt::xarray<int>{1, 2}).dtype() == sb::DType::int64);
  BOOST_TEST(Tensor(rows > 2).dtype() == sb::DType::boolean);
}

BOOST_AUTO_TEST_CASE(a_moved_array_is_not_copied_and_a_named_one_is) {
  Array named{1, 2, 3};
  const Tensor doubled = 2 * Tensor(named);
  named(0) = 100;
  BOOST_TEST(same(doubled, Array{2, 4, 6}));

  const double* address = named.data();
  const Tensor moved = std::move(named);
  BOOST_TEST(moved.elements<double>().data() == address);
}

BOOST_AUTO_TEST_CASE(borrowing_checks_the_count) {
  const std::vector<double> values{1, 2, 3, 4};
  BOOST_TEST(same(Tensor::borrow(values, {2, 2}), Array{{1, 2}, {3, 4}}));
  BOOST_TEST(refuses([&] { return Tensor::borrow(values, {3}); }, {"borrow", "4", "(3)"}));
}

BOOST_AUTO_TEST_CASE(a_default_tensor_is_zero) {
  std::vector<Tensor> sums(2);
  sums[0] += Array{1, 2};
  BOOST_TEST(same(sums[0], Array{1, 2}));
  BOOST_TEST(sums[1].item() == 0);
}

BOOST_AUTO_TEST_CASE(assignment_sees_the_old_value_on_its_right) {
  Tensor x = Array{{1, 2}, {3, 4}};
  const Tensor before = x;
  x *= x;
  x = transpose(x);
  BOOST_TEST(same(x, Array{{1, 9}, {4, 16}}));
  BOOST_TEST(same(before, Array{{1, 2}, {3, 4}}));
}

BOOST_AUTO_TEST_CASE(reading_the_wrong_way_names_the_right_one) {
  const Tensor x = Array{1, 2};
  BOOST_TEST(refuses([&] { return x.item(); }, {"item", "(2)", "array"}));
  BOOST_TEST(refuses([&] { return static_cast<bool>(x > 1); }, {"condition", "where"}));
  BOOST_TEST(refuses([&] { return x.elements<float>(); }, {"float64", "float32"}));
  BOOST_TEST(refuses([&] { return x.shape(1); }, {"axis 1"}));
}

BOOST_AUTO_TEST_CASE(it_prints_with_fmt_and_streams) {
  const Tensor x = Array{{1, 2.5}, {3, 4}};
  BOOST_TEST(fmt::format("{}", x) == "{{1, 2.5},\n {3, 4}}");
  BOOST_TEST(fmt::format("{:.2f}", sum(x)) == "10.50");
  BOOST_TEST(fmt::format("{}", x[0] > 2) == "{false, true}");
  BOOST_TEST(fmt::format("{}", Tensor(xt::arange(2000))) == "{0, 1, 2, ..., 1997, 1998, 1999}");
  BOOST_TEST(fmt::format("{:.1f} {:>9} {}", argmax(x), Tensor(1. / 3), x.shape()) ==
             "3.0  0.333333 (2, 2)");
  std::ostringstream stream;
  stream << Params{{"a", 1.5}, {"b", x[1]}};
  BOOST_TEST(stream.str() == "a = 1.5\nb = {3, 4}");
}

BOOST_AUTO_TEST_CASE(params_name_their_blocks_in_errors) {
  const Params params{{"w", 1.0}, {"b", 2.0}};
  BOOST_TEST(refuses([&] { return params["W"]; }, {"\"W\"", "\"w\", \"b\""}));
  BOOST_TEST(refuses([] { return Params{{"w", 1.0}, {"w", 2.0}}; }, {"already", "\"w\""}));
}

BOOST_AUTO_TEST_SUITE_END()
