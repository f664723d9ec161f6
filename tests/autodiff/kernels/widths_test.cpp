// Kernels split a row into groups of packs, whole packs and a rest. Every split must agree.
#include "support/instruction_sets.hpp"
#include "support/products.hpp"

using namespace support;

namespace {

void check_products(std::size_t rows, std::size_t width, sb::DType dtype) {
  sb::Random random(width);
  const Tensor a = whole_numbers(random, {rows, 3}, dtype);
  const Tensor b = whole_numbers(random, {3, width}, dtype);
  const Tensor c = whole_numbers(random, {3, width}, dtype);
  const xt::xarray<double> expected = product_by_hand(a.array(), (b + c).array());
  BOOST_TEST(((matmul(a, b) + matmul(a, c)).array() == expected), rows << " x " << width);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_widths)

BOOST_AUTO_TEST_CASE(products_of_every_width_add_up_exactly) {
  on_each_instruction_set([] {
    for (std::size_t width = 1; width < 150; ++width) {
      for (const std::size_t rows : {1, 2, 13}) {
        check_products(rows, width, sb::DType::float32);
        check_products(rows, width, sb::DType::float64);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(sums_and_dot_products_of_every_width_add_up_exactly) {
  on_each_instruction_set([] {
    sb::Random random(1);
    for (std::size_t width = 1; width < 150; ++width) {
      const auto dtype = width % 3 == 0 ? sb::DType::float32 : sb::DType::float64;
      const Tensor a = whole_numbers(random, {13, width}, dtype);
      const Tensor b = whole_numbers(random, {13, width}, dtype);
      const Array terms = a.array() * b.array() + a.array();
      BOOST_TEST(same(sum(a * b, 0) + sum(a, 0), xt::sum(terms, {0})));
      BOOST_TEST(same(sum(a * b, 1) + sum(a, 1), xt::sum(terms, {1})));
      const Array dots = xt::sum(a.array() * b[0].array(), {1});
      BOOST_TEST(same(matmul(a, b[0]), dots));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_long_formula_gives_the_same_bits_at_any_position) {
  const auto formula = [](const Tensor& x) { return softplus(x) + tanh(x) * log(sigmoid(x)); };
  on_each_instruction_set([&] {
    Array x = (3 * sb::Random(1).normal({150})).array();
    x(70) = -800;
    const Tensor all = formula(x).array();
    for (std::size_t i = 0; i < x.size(); ++i) {
      BOOST_TEST(same(formula(x(i)), all[i]));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_batch_of_tiny_products_matches_each_on_its_own) {
  sb::Random random(1);
  for (const std::size_t count : {17, 1001}) {
    for (const auto& [rows, depth, columns] :
         {std::array{3UZ, 3UZ, 3UZ}, {1, 4, 2}, {4, 1, 3}, {2, 3, 1}}) {
      const Tensor a = whole_numbers(random, {count, rows, depth}, sb::DType::float64);
      const Tensor b = whole_numbers(random, {count, depth, columns}, sb::DType::float64);
      const Tensor g = whole_numbers(random, {count, rows, columns}, sb::DType::float64);
      const auto f = [&](const sb::Params& p) { return sum(matmul(p["a"], p["b"]) * g); };
      const sb::Params slopes = sb::grad(f, sb::Params{{"a", a}, {"b", b}});
      const Tensor product = matmul(a, b).array();
      for (const std::size_t i : {0UZ, count / 2, count - 1}) {
        BOOST_TEST((product[i].array() == product_by_hand(a[i].array(), b[i].array())));
        BOOST_TEST(
            (slopes["a"][i].array() == product_by_hand(g[i].array(), transpose(b[i]).array())));
        BOOST_TEST(
            (slopes["b"][i].array() == product_by_hand(transpose(a[i]).array(), g[i].array())));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_zero_adjoint_beats_an_infinite_slope_at_any_position) {
  constexpr std::size_t width = 75;
  on_each_instruction_set([] {
    for (std::size_t position = 0; position < width; ++position) {
      xt::xarray<double> slopes = xt::ones<double>({3UZ, width});
      xt::xarray<double> adjoints = slopes;
      slopes(1, position) = HUGE_VAL;
      adjoints(1, position) = 0;
      const auto gradient_at = [&](const sb::Shape& shape) {
        const auto f = [&](const Tensor& x) { return sum(x * slopes * adjoints); };
        return sb::grad(f, Tensor(xt::ones<double>(shape))).array();
      };
      BOOST_TEST((gradient_at({3, width}) == adjoints));
      BOOST_TEST((gradient_at({width}) == xt::sum(adjoints, {0})));
      BOOST_TEST(gradient_at({3, 1})(1, 0) == width - 1);
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
