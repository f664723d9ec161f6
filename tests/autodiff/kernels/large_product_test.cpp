// Products that are cut into blocks and shared among threads.
#include "support/instruction_sets.hpp"
#include "support/products.hpp"
#include "support/tensors.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

/// The same matrix, stored by columns.
Tensor by_columns(const Tensor& matrix) {
  return transpose(Tensor(transpose(matrix).array()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(large_products)

BOOST_AUTO_TEST_CASE(blocks_add_up_exactly_however_the_operands_lie) {
  sb::Random random(1);
  for (const auto& [rows, depth, columns] :
       {std::array{49UZ, 601UZ, 75UZ}, {131, 57, 301}, {1501, 53, 49}}) {
    const Tensor a = whole_numbers(random, {rows, depth}, sb::DType::float64);
    const Tensor b = whole_numbers(random, {depth, columns}, sb::DType::float64);
    const Array expected = product_by_hand(a.array(), b.array());
    on_each_instruction_set([&] {
      BOOST_TEST(same(matmul(a, b), expected));
      BOOST_TEST(same(matmul(by_columns(a), by_columns(b)), expected));
      BOOST_TEST(same(matmul(cast<float>(a), cast<float>(by_columns(b))), expected));
      BOOST_TEST(same(matmul(flip(a, 1), flip(b, 0)) + matmul(a, b), Array(2 * expected)));
    });
  }
}

BOOST_AUTO_TEST_CASE(any_number_of_threads_gives_the_same_bits,
                     *boost::unit_test::label("threads")) {
  sb::Random random(2);
  const Tensor data = random.normal({333, 301}, sb::DType::float32);
  const Tensor weights = random.normal({301, 467}, sb::DType::float32);
  const auto gradient = [&] {
    return sb::grad([&](const Tensor& w) { return sum(sin(matmul(data, w))); }, weights);
  };
  const Tensor serial = on_threads(1, gradient);
  BOOST_TEST(same(on_threads(2, gradient), serial));
  BOOST_TEST(same(on_threads(5, gradient), serial));
}

BOOST_AUTO_TEST_SUITE_END()
