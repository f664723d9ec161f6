#include <cstdlib>

#include "random_objective.hpp"
#include "support/instruction_sets.hpp"
#include "support/reference.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

void check_random_objectives(std::uint64_t first_seed, std::uint64_t count, sb::DType dtype) {
  constexpr std::array<std::size_t, 5> row_counts{5, 70, 701, 2500, 9001};
  const double tolerance = dtype == sb::DType::float64 ? 1e-10 : 2e-3;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const RandomObjective objective(seed, row_counts.at(seed % row_counts.size()), dtype);
    BOOST_TEST_INFO("seed " << seed);
    BOOST_TEST(matches_reference(objective, objective.start(), tolerance));
  }
}

Params gradient_on_threads(int threads, const RandomObjective& objective) {
  return on_threads(threads, [&] { return sb::grad(objective, objective.start()); });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(fusion)

BOOST_AUTO_TEST_CASE(random_graphs_match_the_reference) {
  check_random_objectives(0, 600, sb::DType::float64);
  check_random_objectives(1000, 150, sb::DType::float32);
}

BOOST_AUTO_TEST_CASE(random_graphs_match_the_reference_on_every_instruction_set) {
  on_each_instruction_set([] { check_random_objectives(2000, 40, sb::DType::float64); });
}

BOOST_AUTO_TEST_CASE(random_second_derivatives_match_the_reference) {
  for (std::uint64_t seed = 5000; seed < 5100; ++seed) {
    const RandomObjective objective(seed, seed % 2 == 0 ? 70 : 2500, sb::DType::float64);
    const auto of_gradient = [&](const Params& p) {
      Tensor total = 0;
      for (const auto& [name, block] : sb::grad(objective, p)) {
        total += sum(sin(block));
      }
      return total;
    };
    BOOST_TEST_INFO("seed " << seed);
    BOOST_TEST(matches_reference(of_gradient, objective.start(), 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(random_gradients_match_differences_along_a_direction) {
  for (std::uint64_t seed = 3000; seed < 3100; ++seed) {
    const RandomObjective objective(seed, 300, sb::DType::float64);
    const Params gradient = sb::grad(objective, objective.start());
    constexpr double step = 1e-8;
    sb::Random random(seed + 1);
    Params ahead = objective.start();
    Params behind = objective.start();
    double slope = 0;
    for (const auto& [name, block] : gradient) {
      const Tensor direction = random.normal(block.shape());
      ahead[name] += step * direction;
      behind[name] -= step * direction;
      slope += sum(block * direction).item();
    }
    BOOST_TEST_INFO("seed " << seed);
    BOOST_TEST(near(slope, (objective(ahead) - objective(behind)) / (2 * step), 1e-5, 1));
  }
}

BOOST_AUTO_TEST_CASE(any_number_of_threads_gives_the_same_bits,
                     *boost::unit_test::label("threads")) {
  for (std::uint64_t seed = 4000; seed < 4040; ++seed) {
    const RandomObjective objective(seed, 60'001, sb::DType::float64);
    const Params serial = gradient_on_threads(1, objective);
    for (const auto& [name, block] : gradient_on_threads(3, objective)) {
      BOOST_TEST_INFO("seed " << seed << ", block " << name);
      BOOST_TEST(same(block, serial[name]));
    }
  }
}

BOOST_AUTO_TEST_CASE(windows_that_overlap_add_up_at_any_distance,
                     *boost::unit_test::label("threads")) {
  constexpr std::size_t size = 2'000'000;
  constexpr std::size_t length = size / 2;
  const Tensor ones = Array(xt::ones<double>({size}));
  for (const std::size_t distance : {std::size_t{1}, std::size_t{100'000}, length}) {
    const auto objective = [&](const Tensor& x) {
      return sum(view(x, xt::range(0, length)) * view(x, xt::range(distance, distance + length)));
    };
    Array want = xt::zeros<double>({size});
    xt::view(want, xt::range(0, length)) += 1;
    xt::view(want, xt::range(distance, distance + length)) += 1;
    BOOST_TEST(same(sb::grad(objective, ones), want));
  }
}

BOOST_AUTO_TEST_CASE(many_strips_of_a_wide_array_match_the_reference) {
  const auto objective = [](const Params& p) {
    const Tensor wide = sin(p["a"] * p["b"]);
    std::vector<Tensor> columns;
    columns.reserve(70);
    for (std::size_t j = 0; j < 70; ++j) {
      columns.push_back(exp(view(wide, xt::all(), 3 * j)));
    }
    return mean(square(stack(columns, 1) - mean(wide, 1, sb::keep_dims)));
  };
  sb::Random random(1);
  const Params start{{"a", random.normal({2500, 1})}, {"b", random.normal({300})}};
  BOOST_TEST(matches_reference(objective, start, 1e-11));
}

BOOST_AUTO_TEST_CASE(a_maximum_over_many_tiles_matches_the_reference) {
  sb::Random random(1);
  const Params start{{"x", random.normal({20'000, 3})}, {"y", random.normal({40, 3000})}};
  const auto objective = [](const Params& p) {
    return sum(square(amax(sin(p["x"]), 0))) + amax(p["x"]) + sum(amax(exp(p["y"]), 1));
  };
  BOOST_TEST(matches_reference(objective, start, 1e-12));
}

BOOST_AUTO_TEST_CASE(a_long_sum_in_float32_keeps_its_digits) {
  const Tensor tenths = sb::broadcast(0.1F, {30'000'000});
  BOOST_TEST(near(sum(sin(tenths)), 3e7 * std::sin(0.1), 2e-5));
}

BOOST_AUTO_TEST_SUITE_END()
