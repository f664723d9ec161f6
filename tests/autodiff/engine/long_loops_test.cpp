// Long recordings, which are planned and run in pieces.
#include <functional>
#include <ranges>
#include <vector>

#include "random_objective.hpp"
#include "support/reference.hpp"

using namespace support;

namespace {

/// One turn of a loop: the next state, from the parameters and the turn's number.
using Turn = std::function<Tensor(const Tensor& state, const Params& p, std::size_t turn)>;

Params loop_start(std::size_t turns, sb::DType dtype = sb::DType::float64) {
  sb::Random random(turns);
  return {{"W", 0.3 * random.normal({5, 5}, dtype)},
          {"b", random.normal({5}, dtype)},
          {"rows", random.normal({turns, 5}, dtype)}};
}

/// Every turn counts toward the result, so that no error can fade away.
auto loop_of(const Turn& next, std::size_t turns) {
  return [=](const Params& p) {
    Params derived = p;
    derived["W"] = transpose(sin(p["W"]));
    Tensor state = p["b"];
    Tensor total = sum(state);
    for (std::size_t turn = 0; turn < turns; ++turn) {
      state = next(state, derived, turn);
      total += mean(square(state)) / turns;
    }
    return total;
  };
}

std::vector<Turn> kinds_of_turn() {
  using H = const Tensor&;
  using P = const Params&;
  return {
      [](H h, P p, std::size_t t) { return tanh(matmul(p["W"], h) + p["rows"][t]); },
      [](H h, P p, std::size_t t) { return 0.5 * h - p["rows"][t] * p["b"]; },
      [](H h, P p, std::size_t) {
        return log_softmax(logsumexp(expand_dims(h, 1) + p["W"], 0), 0);
      },
      [](H h, P p, std::size_t t) { return where(p["rows"][t] > 0, sqrt(1 + square(h)) / 2, -h); },
      [](H h, P p, std::size_t t) { return t % 7 == 3 ? cos(h) : sin(0.5 * h + p["rows"][t]); },
      [](H h, P p, std::size_t t) { return t * t % 11 < 4 ? tanh(h) : 0.5 * h + p["b"]; },
      [](H h, P p, std::size_t t) { return sum(h) > 0 ? h / 2 - p["b"] : h / 2 + p["rows"][t]; },
      [](H h, P p, std::size_t t) { return 0.5 * detach(h) * p["rows"][t] + 0.1 * h; },
      [](H h, P p, std::size_t t) { return t % 600 == 599 ? h(0) * p["b"] : sin(0.5 * h + 1); },
      [](H h, P p, std::size_t t) {
        return tanh(p["W"][Indices{static_cast<int>(t % 5), 2}][0] + 0.5 * h);
      },
  };
}

Tensor repeated(Tensor x, int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    x = 1 * x;
  }
  return x;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(long_loops)

BOOST_AUTO_TEST_CASE(gradients_match_the_reference) {
  for (const auto& [kind, next] : std::views::enumerate(kinds_of_turn())) {
    for (const std::size_t turns : {97, 260, 1301}) {
      BOOST_TEST_CONTEXT("kind " << kind << ", " << turns << " turns") {
        BOOST_TEST(matches_reference(loop_of(next, turns), loop_start(turns), 1e-11));
        BOOST_TEST(
            matches_reference(loop_of(next, turns), loop_start(turns, sb::DType::float32), 1e-3));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(second_derivatives_match_the_reference) {
  for (const auto& [kind, next] : std::views::enumerate(kinds_of_turn())) {
    const auto of_gradient = [&](const Params& p) {
      const Params gradient = sb::grad(loop_of(next, 611), p);
      return sum(sin(gradient["W"])) + sum(square(gradient["b"])) + sum(gradient["rows"]);
    };
    BOOST_TEST_INFO("kind " << kind);
    BOOST_TEST(matches_reference(of_gradient, loop_start(611), 1e-10));
  }
}

BOOST_AUTO_TEST_CASE(random_graphs_in_a_loop_match_the_reference) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const RandomObjective body(seed, seed % 3 == 0 ? 701 : 5, sb::DType::float64);
    const auto objective = [&](Params p) {
      Tensor total = 0;
      for (int turn = 0; turn < 6; ++turn) {
        total += body(p);
        p["1"] = p["1"] + 0.01 * sin(repeated(total, static_cast<int>(seed % 5) * 40 + 50));
      }
      return total;
    };
    BOOST_TEST_INFO("seed " << seed);
    BOOST_TEST(matches_reference(objective, body.start(), 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(compound_growth_has_its_known_slope) {
  constexpr int turns = 40'000;
  const auto grown = [](const Tensor& rate) {
    Tensor amount = 1;
    for (int turn = 0; turn < turns; ++turn) {
      amount += amount * rate;
    }
    return sum(amount);
  };
  const auto [value, slope] = sb::value_and_grad(grown, Array{1e-5});
  BOOST_TEST(near(value, std::pow(1 + 1e-5, turns), 1e-10));
  BOOST_TEST(near(slope, Array{turns * std::pow(1 + 1e-5, turns - 1)}, 1e-10));
}

BOOST_AUTO_TEST_CASE(a_selection_reaches_a_pole_many_pieces_earlier) {
  const auto skips_negatives = [](const Tensor& x) {
    return sum(where(x > 0, repeated(sqrt(x), 1000), 0));
  };
  BOOST_TEST(same(sb::grad(skips_negatives, Array{-1, 0, 4}), Array{0, 0, 0.25}));

  const auto meets_the_pole = [](const Tensor& x) { return sum(square(repeated(sqrt(x), 1000))); };
  BOOST_TEST(same(sb::grad(meets_the_pole, Array{0, 4}), Array{not_a_number, 1}));
}

BOOST_AUTO_TEST_CASE(values_that_are_held_can_be_read_in_any_order) {
  const auto objective = [](const Tensor& x) {
    std::vector<Tensor> multiples{x};
    while (multiples.size() < 1000) {
      multiples.push_back(multiples.back() + x);
    }
    for (std::size_t i = multiples.size(); i-- > 0;) {
      BOOST_TEST_REQUIRE(same(detach(multiples[i]), Array{static_cast<double>(i + 1)}));
    }
    return sum(multiples.back());
  };
  BOOST_TEST(same(sb::grad(objective, Array{1}), Array{1000}));
}

BOOST_AUTO_TEST_CASE(a_loop_of_any_length_needs_only_a_few_plans) {
  sb::clear_plan_cache();
  const auto objective = [](int turns) {
    return [=](const Tensor& x) { return sum(repeated(x, turns)); };
  };
  for (int turns = 320; turns < 6400; turns += 64) {
    BOOST_TEST(same(sb::grad(objective(turns), Array{3, 4}), Array{1, 1}));
  }
  BOOST_TEST(sb::plan_cache_counters().misses <= 4);
}

BOOST_AUTO_TEST_CASE(pieces_that_are_too_large_to_keep_run_forward_again) {
  // The sines make 150 MB that the backward pass reads.
  constexpr std::size_t size = 2000;
  const auto objective = [](const Params& p) {
    Tensor x = p["x"];
    for (int turn = 0; turn < 10'000; ++turn) {
      x = x + 1e-4 * sin(x);
    }
    return mean(x);
  };
  // Each element's slope is the product of 1 + cos(x) / 10000 along its way.
  double x = 1;
  double slope = 1.0 / size;
  for (int turn = 0; turn < 10'000; ++turn) {
    slope *= 1 + 1e-4 * std::cos(x);
    x += 1e-4 * std::sin(x);
  }
  const Params gradient = sb::grad(objective, Params{{"x", sb::ones({size})}});
  BOOST_TEST(near(gradient["x"], slope * sb::ones({size}), 1e-10));
}

BOOST_AUTO_TEST_SUITE_END()
