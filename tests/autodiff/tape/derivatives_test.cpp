#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;
using Vector = std::vector<double>;
using Scalars = std::vector<Scalar>;

namespace {

/// (a b, a + b^2, a^3), whose Jacobian at (2, 3) is {{3, 2}, {1, 6}, {12, 0}}.
Scalars three_outputs(const Scalars& x) {
  return {x[0] * x[1], x[0] + x[1] * x[1], x[0] * x[0] * x[0]};
}

Tensor rosenbrock(const Tensor& x) {
  return 100 * square(x[1] - square(x[0])) + square(1 - x[0]);
}

auto cube_op() {
  return sb::custom_op(
      "cube", [](const Array& x) { return x * x * x; },
      [](const Tensor& adjoint, const Tensor& /*result*/, const Tensor& x) {
        return 3 * x * x * adjoint;
      });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(derivatives)

BOOST_AUTO_TEST_CASE(products_with_the_jacobian_match_it) {
  const Vector x{2, 3};
  BOOST_TEST(same(sb::jacobian(three_outputs, x), Array{{3, 2}, {1, 6}, {12, 0}}));
  BOOST_TEST(sb::vjp(three_outputs, x, Vector{1, 10, 100}) == (Vector{1213, 62}));
  BOOST_TEST(same(sb::jvp(three_outputs, x, Vector{1, 10}), Array{23, 61, 12}));
}

BOOST_AUTO_TEST_CASE(a_jacobian_takes_the_cheaper_direction) {
  const Array t = xt::arange<double>(500);
  int calls = 0;
  const auto many_outputs = [&](const Tensor& p) {
    ++calls;
    return p[0] * t + square(p[1]);
  };
  const Array tall = sb::jacobian(many_outputs, Array{1, 3});
  BOOST_TEST(same(xt::view(tall, xt::all(), 0), t));
  BOOST_TEST(same(xt::view(tall, xt::all(), 1), 6 + 0 * t));
  BOOST_TEST(calls <= 3);

  calls = 0;
  const auto many_inputs = [&](const Tensor& x) {
    ++calls;
    return sum(x * x);
  };
  BOOST_TEST(same(sb::jacobian(many_inputs, t), 2 * t));
  BOOST_TEST(calls <= 2);
}

BOOST_AUTO_TEST_CASE(a_pole_in_one_output_leaves_the_others_alone) {
  const auto roots = [](const Tensor& x) { return sqrt(x); };
  BOOST_TEST(same(sb::jacobian(roots, Array{0, 4}), Array{{inf, 0}, {0, 0.25}}));
  BOOST_TEST(same(sb::jvp(roots, Array{0, 4}, Array{0, 1}), Array{0, 0.25}));
}

BOOST_AUTO_TEST_CASE(columns_follow_the_rules_for_poles_as_rows_do) {
  const auto through_a_pole = [](const Tensor& x) { return square(sqrt(x)) * Array{1, 2, 3}; };
  BOOST_TEST(same(sb::jacobian(through_a_pole, Tensor(0.0)), sb::full({3}, not_a_number)));
  const auto at_time_zero = [](const Tensor& x) { return sqrt(4 * x * Array{0, 1, 4}); };
  BOOST_TEST(same(sb::jacobian(at_time_zero, Tensor(1.0)), Array{0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(data_that_is_zero_missing_or_empty_spoils_no_derivative) {
  const auto roots = [](const Tensor& r) { return sum(sqrt(Array{0, 1} * r)); };
  BOOST_TEST(same(sb::hessian(roots, Tensor(4.0)), -1. / 32));
  BOOST_TEST(same(sb::hessian([](Scalar r) { return sqrt(0 * r) + sqrt(r); }, 4.0), -1. / 32));
  const auto weibull = [](const Tensor& scale) { return sum(pow(Array{0, 4} / scale, 1.5)); };
  BOOST_TEST(near(sb::hessian(weibull, Tensor(1.0)), 30));
  const auto missing = [](const Tensor& s) { return (Array{1, not_a_number} / s)[0]; };
  BOOST_TEST(same(sb::hessian(missing, Tensor(2.0)), 0.25));
  const auto empty = [](const Tensor& x) { return sum(sqrt(x) * sb::zeros({0})) + x; };
  BOOST_TEST(same(sb::grad(empty, Tensor(0.0)), 1));
}

BOOST_AUTO_TEST_CASE(a_pullback_on_plain_numbers_gives_jacobians_and_refuses_the_rest) {
  for (const bool detaches : {false, true}) {
    const auto triple = sb::custom_op(
        "triple", [](const Array& x) -> Array { return 3 * x; },
        [=](const Tensor& adjoint, const Tensor& /*result*/, const Tensor& /*x*/) -> Tensor {
          return Array(3 * (detaches ? detach(adjoint) : adjoint).array());
        });
    const auto tall = [&](const Tensor& x) { return triple(x * Array{1, 2, 3}); };
    BOOST_TEST(same(sb::jacobian(tall, Tensor(1.0)), Array{3, 6, 9}));
    BOOST_TEST(refuses([&] { return sb::jvp(tall, Tensor(1.0), Tensor(1.0)); }, {"pullback"}));
  }
}

BOOST_AUTO_TEST_CASE(a_checkpoint_notices_a_small_change_in_what_it_captured) {
  double weight = 0;
  const auto objective = [&](Scalar x) {
    Scalar state = 1e7;
    for (const double next : {2.0, 3.0}) {
      weight = next;
      state = sb::checkpoint([&](Scalar s, Scalar y) { return s + weight * y; }, state, x);
    }
    return state;
  };
  BOOST_TEST(refuses([&] { return sb::grad(objective, 1.0); }, {"another result"}));
}

BOOST_AUTO_TEST_CASE(second_derivatives_match_calculus) {
  const Array x{2, 3};
  BOOST_TEST(same(sb::hessian(rosenbrock, x), Array{{3602, -800}, {-800, 200}}));
  BOOST_TEST(same(sb::hvp(rosenbrock, x, Array{1, 2}), Array{2002, -400}));
  BOOST_TEST(same(sb::hessian([](Scalar y) { return y * y * y; }, 2.0), 12));
  BOOST_TEST(same(sb::hessian([](const Tensor& y) { return sum(y); }, x), Array{{0, 0}, {0, 0}}));
}

BOOST_AUTO_TEST_CASE(what_is_not_selected_stays_out_of_second_derivatives) {
  const auto masked = [](const Tensor& x) {
    return sum(where(x > 0, x * log(x) + sqrt(x), x * x));
  };
  BOOST_TEST(same(sb::hessian(masked, Array{4, -1, 0}),
                  Array{{0.25 - 1. / 32, 0, 0}, {0, 2, 0}, {0, 0, 2}}));
}

BOOST_AUTO_TEST_CASE(scalars_that_are_not_selected_stay_out_of_second_derivatives) {
  const auto masked = [](const Tensor& x) {
    const std::vector<sb::Scalar> terms{x(0) * log(x(0)), x(1) * log(x(1)), sqrt(x(2))};
    return sum(where(x > 0, sb::stack(terms), x * x));
  };
  BOOST_TEST(same(sb::hessian(masked, Array{4, -1, 0}), Array{{0.25, 0, 0}, {0, 2, 0}, {0, 0, 2}}));
}

BOOST_AUTO_TEST_CASE(an_adjoint_that_happens_to_be_zero_keeps_its_own_slope) {
  // (log a + 2 log b)^2, whose residual is exactly zero at (1, 1).
  const Tensor mixing = Array{{1, 2}, {3, 4}};
  const auto on_tensors = [&](const Tensor& x) { return square(matmul(mixing, log(x))[0]); };
  const auto through_scalars = [&](const Tensor& x) {
    return square(matmul(mixing, sb::stack({log(x(0)), log(x(1))}))[0]);
  };
  BOOST_TEST(same(sb::hessian(on_tensors, Array{1, 1}), Array{{2, 4}, {4, 8}}));
  BOOST_TEST(same(sb::hessian(through_scalars, Array{1, 1}), Array{{2, 4}, {4, 8}}));
}

BOOST_AUTO_TEST_CASE(the_third_derivative_of_a_product_is_right_at_the_origin) {
  const auto third = [](auto product) {
    const auto first = [=](const Tensor& x) { return sb::grad(product, x)[0]; };
    return sb::hessian(first, Array{0, 0, 0});
  };
  const Array want{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  BOOST_TEST(same(third([](const Tensor& x) { return x[0] * x[1] * x[2]; }), want));
  BOOST_TEST(same(third([](const Tensor& x) { return x(0) * x(1) * x(2); }), want));
}

BOOST_AUTO_TEST_CASE(scalar_code_is_recorded_once_for_a_whole_hessian_or_jacobian) {
  int calls = 0;
  const auto terms = [&](const auto& a, const auto& b, const auto& c) {
    ++calls;
    auto total = a * a * b / (c + 2) - 3 / b + a / 4;
    for (int i = 0; i < 600; ++i) {  // past the tape's first allocation
      total = 0.5 * sin(total * c) + pow(a, b) * maximum(b, c) - chain(a - 0.7, exp(c)) / b;
    }
    return total;
  };
  const auto on_scalars = [&](const std::vector<sb::Scalar>& x) { return terms(x[0], x[1], x[2]); };
  const auto on_tensors = [&](const Tensor& x) { return terms(x[0], x[1], x[2]); };
  const std::vector point{0.7, 1.3, 0.4};
  const Array want = sb::hessian(on_tensors, Array{0.7, 1.3, 0.4});
  const Array slopes = sb::grad(on_tensors, Array{0.7, 1.3, 0.4});

  calls = 0;
  BOOST_TEST(near(sb::hessian(on_scalars, point), want, 1e-12));
  BOOST_TEST(
      near(sb::hvp(on_scalars, point, std::vector{0.0, 2.0, 0.0})[2], 2 * want(2, 1), 1e-12));
  BOOST_TEST(near(sb::jacobian(on_scalars, point), slopes, 1e-12));
  const auto many = [&](const auto& x) { return std::vector(7, on_scalars(x)); };
  BOOST_TEST(near(sb::jacobian(many, point), sb::broadcast(slopes, {7, 3}), 1e-12));
  BOOST_TEST(calls == 4);
}

BOOST_AUTO_TEST_CASE(scalar_code_keeps_the_rules_for_poles_in_every_derivative) {
  using Scalars = std::vector<sb::Scalar>;
  const auto roots = [](const Scalars& x) {
    return Scalars{sqrt(x[0]), sqrt(x[1]), x[1], 3, sqrt(maximum(x[1] - 9, 0))};
  };
  BOOST_TEST(same(sb::jacobian(roots, std::vector{0.0, 4.0}),
                  Array{{inf, 0}, {0, 0.25}, {0, 1}, {0, 0}, {0, 0}}));
  const auto logistic = [](sb::Scalar x) { return x * x + 1 / (1 + exp(-x)); };
  BOOST_TEST(sb::hvp(logistic, -800.0, 1.0) == 2);
}

BOOST_AUTO_TEST_CASE(params_count_as_one_vector) {
  const Params point{{"a", 2.0}, {"v", Array{3, 5}}};
  const auto objective = [](const Params& p) { return square(p["a"]) * sum(p["v"]); };
  BOOST_TEST(same(sb::hessian(objective, point), Array{{16, 4, 4}, {4, 0, 0}, {4, 0, 0}}));
  const Params product = sb::hvp(objective, point, Params{{"v", Array{1, 0}}, {"a", 1.0}});
  BOOST_TEST(same(product["a"], 20));
  BOOST_TEST(same(product["v"], Array{4, 4}));
}

BOOST_AUTO_TEST_CASE(a_jacobian_can_be_differentiated) {
  // The trace of the Jacobian of x^3 is 3 |x|^2.
  const auto divergence = [](const Tensor& x) {
    const Tensor matrix = sb::jacobian([](const Tensor& y) { return y * y * y; }, x);
    return matrix[0][0] + matrix[1][1];
  };
  BOOST_TEST(same(sb::grad(divergence, Array{1, 2}), Array{6, 12}));
}

BOOST_AUTO_TEST_CASE(a_vector_of_the_wrong_shape_is_refused) {
  BOOST_TEST(refuses([] { return sb::hvp(rosenbrock, Array{1, 2}, Array{1, 2, 3}); },
                     {"hvp", "(3)", "(2)"}));
  BOOST_TEST(refuses([] { return sb::vjp(three_outputs, Vector{1, 2}, Vector{1}); },
                     {"vjp", "(1)", "(3)"}));
}

BOOST_AUTO_TEST_CASE(rows_that_share_a_long_recording_are_all_right) {
  const xt::xarray<double> x = xt::arange(1.0, 41.0);
  for (const int turns : {300, 33'000}) {
    int calls = 0;
    const auto squares = [&](const sb::Tensor& at) {
      ++calls;
      sb::Tensor turned = at;
      for (int turn = 0; turn < turns; ++turn) {
        turned = -turned;
      }
      return turned * at;
    };
    BOOST_TEST((sb::jacobian(squares, x) == 2 * xt::diag(x)));
    BOOST_TEST(calls <= 2);
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(custom_ops)

BOOST_AUTO_TEST_CASE(a_pullback_gives_first_and_second_derivatives) {
  const auto objective = [](const Tensor& x) { return 2 * sum(cube_op()(x) + cube_op()(-2 * x)); };
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{-42, -168}));
  BOOST_TEST(same(sb::hessian(objective, Array{1, 2}), Array{{-84, 0}, {0, -168}}));
  BOOST_TEST(same(cube_op()(Array{1, 2}), Array{1, 8}));
}

BOOST_AUTO_TEST_CASE(several_inputs_get_a_tuple_of_adjoints) {
  const auto dot = sb::custom_op(
      "dot", [](const Array& a, const Array& b) { return xt::sum(a * b)(); },
      [](const Tensor& g, const Tensor&, const Tensor& a, const Tensor& b) {
        return std::tuple(g * b, g * a);
      });
  const auto objective = [&](const Tensor& x) { return 3 * dot(x, x) + dot(x, Array{10, 20}); };
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{16, 32}));
}

BOOST_AUTO_TEST_CASE(a_pullback_runs_on_every_call_and_may_differentiate) {
  double scale = 1;
  const auto op = sb::custom_op(
      "scaled", [&](const Array& x) -> Array { return scale * x * x; },
      [&](const Tensor& g, const Tensor&, const Tensor& x) {
        return g * sb::grad([&](const Tensor& y) { return scale * sum(y * y); }, x);
      });
  const auto objective = [&](const Tensor& x) { return sum(op(x)); };
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{2, 4}));
  scale = 5;
  BOOST_TEST(same(sb::grad(objective, Array{1, 2}), Array{10, 20}));
}

BOOST_AUTO_TEST_CASE(an_adjoint_of_the_wrong_shape_is_refused) {
  const auto total = sb::custom_op(
      "total", [](const Array& x) { return xt::sum(x)(); },
      [](const Tensor& g, const Tensor&, const Tensor&) { return g; });
  BOOST_TEST(refuses([&] { return sb::grad(total, Array{1, 2}); }, {"total", "()", "(2)"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(checkpoints)

BOOST_AUTO_TEST_CASE(derivatives_are_those_of_the_plain_loop) {
  const auto steps = [](Tensor h, const Params& p) {
    for (int i = 0; i < 5; ++i) {
      h = tanh(matmul(p["W"], h) + p["b"]);
    }
    return h;
  };
  const auto plain = [&](const Params& p) { return sum(steps(steps(p["b"], p), p)); };
  const auto saving = [&](const Params& p) {
    return sum(sb::checkpoint(steps, sb::checkpoint(steps, p["b"], p), p));
  };
  const Params point{{"W", Array{{0.5, -0.3}, {0.2, 0.9}}}, {"b", Array{0.1, -0.2}}};
  BOOST_TEST(near(sb::grad(saving, point)["W"], sb::grad(plain, point)["W"], 1e-13));
  BOOST_TEST(near(sb::hessian(saving, point), sb::hessian(plain, point), 1e-12, 1));
}

BOOST_AUTO_TEST_CASE(scalars_are_recorded_one_stretch_at_a_time) {
  std::uint64_t longest = 0;
  const auto stretch = [](Scalars state) {
    for (int i = 0; i < 100; ++i) {
      state[0] *= state[1];
    }
    return state;
  };
  const auto objective = [&](Scalars state) {
    for (int i = 0; i < 100; ++i) {
      state = sb::checkpoint(stretch, state);
    }
    longest = sb::detail::scalar_cursor.count;
    return state[0];
  };
  const Vector slope = sb::grad(objective, Vector{2, 1.0001});
  BOOST_TEST(near(slope[0], std::pow(1.0001, 10'000), 1e-11));
  BOOST_TEST(near(slope[1], 20'000 * std::pow(1.0001, 9'999), 1e-11));
  BOOST_TEST(longest < 500);
}

BOOST_AUTO_TEST_CASE(what_would_lose_a_gradient_is_refused) {
  const auto captures = [](const Tensor& x) {
    return sb::checkpoint([x](const Tensor& y) { return sum(x * y); }, x);
  };
  BOOST_TEST(refuses([&] { return sb::grad(captures, Array{1, 2}); }, {"checkpoint", "argument"}));
  int calls = 0;
  const auto changes = [&](const Tensor& x) {
    return sb::checkpoint([&](const Tensor& y) { return ++calls * sum(y); }, x);
  };
  BOOST_TEST(refuses([&] { return sb::grad(changes, Array{1, 2}); }, {"checkpoint", "again"}));
}

BOOST_AUTO_TEST_SUITE_END()
