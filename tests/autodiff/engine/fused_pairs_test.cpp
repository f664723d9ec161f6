// Operations that the engine runs as one give what they would one by one, also for inf and NaN.
#include <functional>

#include "support/instruction_sets.hpp"
#include "support/tensors.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

using Formula = std::function<Tensor(const Tensor&, const Tensor&, const Tensor&)>;

/// Any three of these numbers meet somewhere in the three arrays. Sums of their products are exact.
void check_at_special_numbers(const Formula& formula) {
  const Tensor numbers = Array{-inf, -2, 0, 0.5, 1, 4, inf, not_a_number};
  const Shape shape{8, 8, 8};
  const auto along = [&](const Shape& extents) -> Tensor {
    return broadcast(reshape(numbers, extents), shape).array();
  };
  const Tensor a = along({8, 1, 1});
  const Tensor b = along({8, 1});
  for (const Tensor& c : {along({8}), numbers, Tensor(0.0), Tensor(inf), Tensor(-2.0)}) {
    const Array fused = formula(a, b, c).array();
    const sb::EngineScope scope(sb::Engine::reference);
    BOOST_TEST(same(fused, formula(a, b, c)));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(fused_pairs)

BOOST_AUTO_TEST_CASE(fused_formulas_match_their_parts) {
  using X = const Tensor&;
  const std::vector<Formula> formulas{
      [](X a, X b, X c) { return a * b + c; },
      [](X a, X b, X c) { return c - chain(a, b); },
      [](X a, X b, X c) { return chain(chain(a, c), b); },
      [](X a, X b, X c) { return a * c / b; },
      [](X a, X b, X c) { return sum(c - chain(a, b), 0) + sum(square(a) + c, 2); },
      [](X a, X b, X c) { return sum(b - a * c, 1); },
      [](X a, X b, X c) { return c * (a / b); },
      [](X a, X b, X c) { return 1 / (-a - c) + 1 / -(a * b); },
      [](X a, X b, X c) { return (c - a * a) * square(b) + square(-a); },
      [](X a, X b, X c) { return chain(c / a, b); },
      [](X a, X b, X c) { return sqrt(a + c) * b; },
      [](X a, X b, X c) { return c * (a - b); },
      [](X a, X b, X c) { return (a - c) / b; },
      [](X a, X b, X c) { return chain(b, a - c); },
      [](X a, X b, X c) { return -chain(chain(c, a), b); },
      [](X a, X b, X c) { return -(a / c / b); },
      [](X a, X b, X c) { return sum(square(a - c), 2) + sum(b, 2); },
      [](X a, X b, X c) { return sum(chain(a, b - c), 2); },
      [](X a, X b, X c) { return sum(chain(a, b - c), 0); },
      [](X a, X b, X c) { return sb::grad([&](X x) { return sum(log(x) * b * c); }, a); },
  };
  on_each_instruction_set([&] {
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      BOOST_TEST_CONTEXT("formula " << i) {
        check_at_special_numbers(formulas[i]);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(an_outer_product_gives_a_plain_zero_like_any_other) {
  BOOST_TEST(same(1 / matmul(-sb::ones({2, 1}), sb::zeros({1, 2})), sb::broadcast(inf, {2, 2})));
}

BOOST_AUTO_TEST_CASE(a_gathered_row_that_is_not_used_adds_nothing) {
  for (const std::size_t width : {2, 4, 11, 37}) {
    Array slopes = xt::ones<double>({4UZ, width});
    xt::row(slopes, 1) = inf;
    const auto objective = [&](const Tensor& table) {
      return sum(sum(table[Indices{2, 0, -1, 1}] * slopes, 1) * Array{3, 0, 4, 5});
    };
    const Tensor expected = broadcast(expand_dims(Tensor(Array{0, 5, 7}), 1), {3, width});
    BOOST_TEST(same(sb::grad(objective, sb::broadcast(1.0, {3, width})), expected));
  }
}

BOOST_AUTO_TEST_CASE(a_stencil_adds_each_neighbour_once, *boost::unit_test::label("threads")) {
  for (const std::size_t columns : {5UZ, 701UZ}) {
    const std::size_t rows = 600'000 / columns;
    const auto window = [&](auto&& array, std::size_t row, std::size_t column) {
      return view(array, xt::range(row, rows - 2 + row), xt::range(column, columns - 2 + column));
    };
    const auto objective = [&](const Tensor& u) {
      return sum(square(window(u, 0, 1) + window(u, 2, 1) + window(u, 1, 2) - window(u, 1, 0)));
    };
    Array expected = xt::zeros<double>({rows, columns});
    window(expected, 0, 1) += 4;
    window(expected, 2, 1) += 4;
    window(expected, 1, 2) += 4;
    window(expected, 1, 0) -= 4;
    const Tensor ones = Array(xt::ones_like(expected));
    // Later calls get the memory of an earlier gradient.
    for (const int threads : {1, 3, 1}) {
      BOOST_TEST(same(on_threads(threads, [&] { return sb::grad(objective, ones); }), expected));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
