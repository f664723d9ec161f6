#include <sstream>

#include "support/small_stack.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;
using Vector = std::vector<double>;
using Scalars = std::vector<Scalar>;

static_assert(sizeof(Scalar) == 16 && std::is_trivially_copyable_v<Scalar>);
static_assert(!std::is_convertible_v<Scalar, double>);
static_assert(!std::is_assignable_v<Scalar, double>, "t(0) = 1 must not compile");
static_assert(std::numeric_limits<Scalar>::epsilon() == 0x1p-52);

namespace {

/// Written for double, with no knowledge of the library.
template <class T>
T root_by_newton(const std::vector<T>& x) {
  using std::abs;
  using std::exp;
  const T a = x[0] * exp(x[1]);
  T root = a;
  while (abs(root * root - a) > 1e-14) {
    root -= (root * root - a) / (2 * root);
  }
  return root;
}

/// The sum of the squared running products of 2 x: 4 a^2 + 16 a^2 b^2 for (a, b).
Tensor mixed(const Tensor& x) {
  const Tensor doubled = 2 * x;
  Scalars products{doubled(0)};
  for (std::size_t i = 1; i < x.size(); ++i) {
    products.push_back(products.back() * doubled(i));
  }
  return sum(square(sb::stack(products)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scalar)

BOOST_AUTO_TEST_CASE(templated_code_is_differentiated_as_it_is) {
  const auto [value, slope] = sb::value_and_grad(root_by_newton<Scalar>, Vector{4, 0});
  BOOST_TEST(near(value, 2));
  // The slopes of Newton's iterates reach those of the root a step later than the values do.
  BOOST_TEST(near(slope[0], 0.25, 1e-12));
  BOOST_TEST(near(slope[1], 1, 1e-12));
}

BOOST_AUTO_TEST_CASE(inlined_arithmetic_has_the_slopes_of_calculus) {
  const auto function = [](const Scalars& x) {
    Scalar total = -x[0] * x[1] + x[0] / x[1] - (3 - x[1]) + (x[0] - 2) * 5;
    total /= 2;
    return ++total + 8 / x[1];
  };
  const Vector slope = sb::grad(function, Vector{3, 2});
  BOOST_TEST(slope[0] == (-2 + 0.5 + 5) / 2);
  BOOST_TEST(slope[1] == (-3 - 0.75 + 1) / 2 - 2);
}

BOOST_AUTO_TEST_CASE(the_rest_of_cmath_is_found_by_lookup) {
  const auto function = [](Scalar x) {
    Scalar whole;
    int exponent = 0;
    return fabs(-x) + fmax(x, not_a_number) + fmin(x, 1) + fma(x, x, x) + copysign(x, -1) +
           ldexp(x, 3) + modf(x, &whole) + frexp(x, &exponent) + remainder(7, x) + fdim(x, 1);
  };
  const auto [value, slope] = sb::value_and_grad(function, 2.5);
  BOOST_TEST(value == 2.5 + 2.5 + 1 + 8.75 - 2.5 + 20 + 0.5 + 0.625 - 0.5 + 1.5);
  BOOST_TEST(slope == 1 + 1 + 0 + 6 - 1 + 8 + 1 + 0.25 - 3 + 1);
}

BOOST_AUTO_TEST_CASE(functions_take_plain_numbers_too) {
  BOOST_TEST(sb::sigmoid(0.0) == 0.5);
  BOOST_TEST(sb::maximum(1, 2.5) == 2.5);
  BOOST_TEST(sb::pow(2.0, 3) == 8);
  BOOST_TEST(sb::where(false, 1, 2) == 2);
}

BOOST_AUTO_TEST_CASE(it_prints_and_parses_like_a_double) {
  std::stringstream stream("1.5");
  Scalar read;
  stream >> read;
  std::ostringstream printed;
  static_cast<void>(sb::grad(
      [&](Scalar x) {
        printed << x * read << fmt::format(" {:.2f} {}", x, static_cast<int>(x));
        return x;
      },
      2.5));
  BOOST_TEST(printed.str() == "3.75 2.50 2");
}

BOOST_AUTO_TEST_CASE(a_gradient_is_cut_only_by_detach) {
  BOOST_TEST(
      refuses([] { return sb::grad([](Scalar x) { return x * static_cast<double>(x); }, 2.0); },
              {"sb::detach"}));
  BOOST_TEST(refuses([] { return sb::grad([](Scalar x) { return (x + 1).item(); }, 2.0); },
                     {"sb::detach"}));
  BOOST_TEST(sb::grad([](Scalar x) { return x * detach(x).item(); }, 2.0) == 2);
}

BOOST_AUTO_TEST_CASE(a_value_from_an_earlier_call_is_a_constant) {
  Scalar kept;
  static_cast<void>(sb::grad([&](Scalar x) { return kept = x * x; }, 3.0));
  const auto second = [&](Scalar x) {
    for (int i = 0; i < 100; ++i) {
      x = x * 1;  // the tape grows past the old position
    }
    return x * kept;
  };
  BOOST_TEST(sb::grad(second, 5.0) == 9);
  BOOST_TEST(kept.item() == 9);
}

BOOST_AUTO_TEST_CASE(an_inner_value_keeps_only_its_dependence_on_the_outer_recording) {
  const auto outer = [](Scalar x) {
    Scalar of_both;
    Scalar of_inner;
    static_cast<void>(
        sb::grad([&](Scalar y) { return (of_both = x * y) + (of_inner = y * y); }, Scalar(2)));
    return of_both * of_inner.item();
  };
  BOOST_TEST(sb::grad(outer, 3.0) == 8);
}

BOOST_AUTO_TEST_CASE(derivatives_nest) {
  const auto outer = [](Scalar x) {
    return x * sb::grad([&](Scalar y) { return x * y * y; }, Scalar(2));
  };
  BOOST_TEST(sb::grad(outer, 3.0) == 24);
  const auto confusing = [](Scalar x) { return x * sb::grad([&](Scalar y) { return x + y; }, x); };
  BOOST_TEST(sb::grad(confusing, 3.0) == 1);
  const auto as_a_double = [](Scalar x) {
    return x * sb::grad([&](Scalar y) { return x * y; }, 2.0);
  };
  BOOST_TEST(refuses([&] { return sb::grad(as_a_double, 3.0); }, {"inner grad"}));
  const auto self_contained = [](Scalar x) {
    return x * x * sb::grad([](Scalar y) { return y * y; }, 2.0);
  };
  BOOST_TEST(sb::grad(self_contained, 3.0) == 24);

  std::function<Scalar(Scalar)> function = [](Scalar x) { return x * x * x * pow(x + 0, 2); };
  for (const double want : {80, 160, 240, 240, 120, 0}) {
    function = [inner = function](Scalar x) { return sb::grad(inner, x); };
    BOOST_TEST(near(function(2).item(), want));
  }
}

BOOST_AUTO_TEST_CASE(ten_million_operations_need_no_stack) {
  const auto chain = [](Scalar x) {
    Scalar total = 0;
    for (int i = 0; i < 10'000'000; ++i) {
      total += x;
    }
    return total;
  };
  double slope = 0;
  run_on_small_stack([&] { slope = sb::grad(chain, 1.0); });
  BOOST_TEST(slope == 1e7);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(scalars_with_tensors)

BOOST_AUTO_TEST_CASE(a_gradient_passes_from_one_kind_to_the_other) {
  BOOST_TEST(same(sb::grad(mixed, Array{1, 2}), Array{136, 64}));
  BOOST_TEST(same(sb::hessian(mixed, Array{1, 2}), Array{{136, 128}, {128, 32}}));

  const Tensor t = Array{1, 2, 3};
  const auto line = [&](const Scalars& p) {
    Scalar loss = p[0];
    loss += sum(square(p[0] * t + p[1]));
    return loss;
  };
  BOOST_TEST(sb::grad(line, Vector{1, 0}) == (Vector{29, 12}));
}

BOOST_AUTO_TEST_CASE(a_scalar_does_not_widen_float32) {
  const Tensor single = xt::xarray<float>{1, 2};
  const auto objective = [&](const Tensor& x) {
    BOOST_TEST((x(0) * single).dtype() == sb::DType::float32);
    return sum(x(1) * x);
  };
  BOOST_TEST(same(sb::grad(objective, single), Array{2, 5}));
}

BOOST_AUTO_TEST_CASE(a_loop_that_alternates_matches_one_on_tensors_alone) {
  const auto run = [](const Tensor& x, auto through) {
    Tensor h = x;
    for (int i = 0; i < 300; ++i) {
      h = sin(h + x) * cos(through(mean(h)) / 3);
    }
    return sum(h);
  };
  const auto alternating = [&](const Tensor& x) {
    return run(x, [](const Tensor& t) { return Scalar(t); });
  };
  const auto pure = [&](const Tensor& x) { return run(x, std::identity()); };
  const Array x{0.3, 0.5, 0.9};
  BOOST_TEST(near(sb::hvp(alternating, x, x), sb::hvp(pure, x, x), 1e-12));
  const Array want = sb::grad(pure, x);
  sb::clear_plan_cache();
  BOOST_TEST(near(sb::grad(alternating, x), want, 1e-12));
  BOOST_TEST(sb::plan_cache_counters().misses < 20, "each segment must reuse a plan of fixed size");
}

BOOST_AUTO_TEST_CASE(reading_every_element_is_linear) {
  constexpr std::size_t size = 1'000'000;
  const auto objective = [](const Tensor& x) {
    const Tensor y = 2 * x;
    Scalar total;
    for (std::size_t i = 0; i < size; ++i) {
      total += i * y(i / 1000, i % 1000);
    }
    return total;
  };
  BOOST_TEST(same(reshape(sb::grad(objective, sb::broadcast(1.0, {1000, 1000})), -1),
                  2 * xt::arange<double>(size)));
}

BOOST_AUTO_TEST_CASE(the_rules_for_zeros_hold_across_the_two_kinds) {
  BOOST_TEST(same(sb::grad([](const Tensor& v) { return log(v)(0); }, Array{2, 0}), Array{0.5, 0}));
  BOOST_TEST(same(sb::grad([](const Tensor& v) { return square(sqrt(v)(0)); }, Array{0, 0}),
                  Array{not_a_number, 0}));
  const auto picks = [](const Scalars& x) { return sb::stack(Scalars{sqrt(x[0]), sqrt(x[1])})[0]; };
  BOOST_TEST(sb::grad(picks, Vector{4, 0}) == (Vector{0.25, 0}));
  BOOST_TEST(std::isnan(sb::grad([](Scalar x) { return square(Tensor(sqrt(x))); }, 0.0)));
}

BOOST_AUTO_TEST_CASE(a_wrong_read_names_the_shape) {
  const Tensor x = Array{{1, 2}, {3, 4}};
  BOOST_TEST(x(-1, 0) == 3);
  BOOST_TEST(refuses([&] { return x(0); }, {"(2, 2)", "2 indices"}));
  BOOST_TEST(refuses([&] { return x(0, 2); }, {"index 2", "axis 1"}));
  BOOST_TEST(refuses([&] { return Scalar(x); }, {"(2, 2)", "sum"}));
}

BOOST_AUTO_TEST_SUITE_END()
