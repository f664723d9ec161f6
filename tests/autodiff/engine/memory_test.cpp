#include "support/tensors.hpp"

using namespace support;

namespace {

/// The memory that a plan for this gradient needs besides its inputs and outputs, on one thread.
template <class Objective>
std::size_t workspace_bytes(const Objective& objective, const Tensor& x, std::size_t plans = 1) {
  sb::clear_plan_cache();
  static_cast<void>(sb::value_and_grad(objective, x));
  BOOST_TEST_REQUIRE(sb::plan_cache_counters().plans == plans);
  return sb::plan_cache_counters().largest_workspace;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(a_sum_over_rows_needs_no_array_of_rows) {
  constexpr std::size_t rows = 200'000;
  sb::Random random(1);
  const Tensor X = random.uniform({rows, 50});
  const Tensor y = random.uniform({rows});
  const auto logistic = [&](const Tensor& w) { return mean(softplus(-y * matmul(X, w))); };
  BOOST_TEST(workspace_bytes(logistic, random.uniform({50})) < rows * sizeof(double) / 10);
}

BOOST_AUTO_TEST_CASE(a_sum_over_pairs_needs_no_array_of_pairs) {
  constexpr std::size_t points = 1500;
  const Tensor start = sb::Random(1).uniform({points, 3});
  const auto energy = [](const Tensor& x) {
    return sum(1 / sqrt(sum(square(expand_dims(x, 1) - expand_dims(x, 0)), 2) + 0.01));
  };
  const auto two_passes = [&](const Tensor& x) { return log(energy(x)); };
  BOOST_TEST(workspace_bytes(energy, start) < points * points);
  BOOST_TEST(workspace_bytes(two_passes, start) < points * points);
}

BOOST_AUTO_TEST_CASE(reading_each_element_needs_no_adjoint_for_each) {
  constexpr std::size_t size = 1500;
  using Read = Tensor (*)(const Tensor&, std::size_t);
  const std::array<Read, 4> reads{
      [](const Tensor& x, std::size_t i) { return x[i / size][i % size]; },
      [](const Tensor& x, std::size_t i) { return view(x, i / size, i % size); },
      [](const Tensor& x, std::size_t i) { return reshape(x, {-1, 3})[i / 3][i % 3]; },
      [](const Tensor& x, std::size_t i) { return transpose(x)[i % size][i / size]; }};
  const auto objective = [&](const Tensor& x) {
    Tensor total = 0.0;
    for (std::size_t i = 0; i < 2 * size; ++i) {
      total += i * reads.at(i % reads.size())(x, i);
    }
    return total;
  };
  const Tensor ones = Array(xt::ones<double>({std::size_t{2}, size}));
  constexpr std::size_t first_middle_and_last = 3;
  BOOST_TEST(workspace_bytes(objective, ones, first_middle_and_last) < 1000 * size);
  BOOST_TEST(same(reshape(sb::grad(objective, ones), -1), xt::arange<double>(2 * size)));
}

BOOST_AUTO_TEST_CASE(an_array_too_large_for_memory_is_an_error) {
  const Tensor column = sb::broadcast(1.0, {100'000'000, 1});
  BOOST_TEST(
      refuses([&] { return to_string(column + transpose(column)); }, {"no memory", "broadcast"}));
}

BOOST_AUTO_TEST_SUITE_END()
