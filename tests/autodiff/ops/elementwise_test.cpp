#include "autodiff/ops/probes.hpp"
#include "support/instruction_sets.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::DType;

namespace {

struct Unary {
  std::string_view name;
  Tensor (*ours)(Tensor);
  long double (*exact)(long double);
};

using Wide = long double;
const std::array unary_functions{
    Unary{"square", sb::square, [](Wide x) { return x * x; }},
    Unary{"sqrt", sb::sqrt, [](Wide x) { return std::sqrt(x); }},
    Unary{"abs", sb::abs, [](Wide x) { return std::abs(x); }},
    Unary{"exp", sb::exp, [](Wide x) { return std::exp(x); }},
    Unary{"log", sb::log, [](Wide x) { return std::log(x); }},
    Unary{"log1p", sb::log1p, [](Wide x) { return std::log1p(x); }},
    Unary{"sin", sb::sin, [](Wide x) { return std::sin(x); }},
    Unary{"cos", sb::cos, [](Wide x) { return std::cos(x); }},
    Unary{"tanh", sb::tanh, [](Wide x) { return std::tanh(x); }},
    Unary{"sigmoid", sb::sigmoid, [](Wide x) { return 1 / (1 + std::exp(-x)); }},
    Unary{"softplus", sb::softplus, [](Wide x) { return x > 1e3 ? x : std::log1p(std::exp(x)); }},
    Unary{"relu", sb::relu, [](Wide x) { return x < 0 ? 0 : x; }}};

template <class T>
void check_against_long_double() {
  const std::vector<T> x = probes<T>();
  for (const auto& [name, ours, exact] : unary_functions) {
    std::vector<T> want(x.size());
    std::ranges::transform(x, want.begin(),
                           [exact = exact](T value) { return static_cast<T>(exact(value)); });
    BOOST_TEST_INFO(name << " in " << sb::dtype_of<T>);
    BOOST_TEST(near(ours(Tensor::borrow(x, {x.size()})), Tensor::borrow(want, {x.size()}),
                    3 * std::numeric_limits<T>::epsilon(), std::numeric_limits<T>::min()));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(elementwise)

BOOST_AUTO_TEST_CASE(functions_are_right_to_the_last_digits_everywhere) {
  on_each_instruction_set([] {
    check_against_long_double<double>();
    check_against_long_double<float>();
  });
}

BOOST_AUTO_TEST_CASE(arithmetic_broadcasts_like_xtensor) {
  const Array a = sb::Random(1).uniform({4, 1, 19}).array();
  const Array b = sb::Random(2).uniform({3, 1}).array();
  const Tensor x = a;
  BOOST_TEST(same(x + b, a + b));
  BOOST_TEST(same(b - x, b - a));
  BOOST_TEST(same(x * b, a * b));
  BOOST_TEST(same(x / b, a / b));
  BOOST_TEST(near(pow(x, b), xt::pow(a, b)));
  BOOST_TEST(same(maximum(x, b), xt::maximum(a, b)));
  BOOST_TEST(same(minimum(b, x), xt::minimum(b, a)));
  BOOST_TEST(same(where(x > b, x, -1), xt::where(a > b, a, -1.0)));
}

BOOST_AUTO_TEST_CASE(each_broadcast_sums_its_gradient_back) {
  std::vector<Shape> shapes{{}};
  for (std::size_t i = 0; shapes[i].size() < 3; ++i) {
    for (std::size_t extent = 0; extent < 4; ++extent) {
      shapes.push_back(shapes[i]);
      shapes.back().push_back(extent);
    }
  }
  for (const Shape& left : shapes) {
    for (const Shape& right : shapes) {
      const Params start{{"a", sb::broadcast(2.0, left)}, {"b", sb::broadcast(3.0, right)}};
      const auto objective = [](const Params& p) { return sum(p["a"] * p["b"]); };
      const auto both = sb::broadcast_shapes(left, right);
      if (!both) {
        BOOST_TEST(refuses([&] { return objective(start); },
                           {"multiply", to_string(left), to_string(right)}));
        continue;
      }
      const auto repeats = [&](const Shape& shape) {
        return static_cast<double>(element_count(*both)) /
               std::max(1.0, static_cast<double>(element_count(shape)));
      };
      const Params gradient = sb::grad(objective, start);
      BOOST_TEST(same(gradient["a"], sb::broadcast(3 * repeats(left), left)));
      BOOST_TEST(same(gradient["b"], sb::broadcast(2 * repeats(right), right)));
    }
  }
}

BOOST_AUTO_TEST_CASE(comparisons_follow_ieee) {
  on_each_instruction_set([] {
    const Tensor x = Array{1, 2, 3, not_a_number};
    BOOST_TEST(same(x < 2, Array{1, 0, 0, 0}));
    BOOST_TEST(same(x <= 2, Array{1, 1, 0, 0}));
    BOOST_TEST(same(x > 2, Array{0, 0, 1, 0}));
    BOOST_TEST(same(x >= 2, Array{0, 1, 1, 0}));
    BOOST_TEST(same(x == 2, Array{0, 1, 0, 0}));
    BOOST_TEST(same(x != 2, Array{1, 0, 1, 1}));
    BOOST_TEST(same(x > 1 && x < 3, Array{0, 1, 0, 0}));
    BOOST_TEST(same(!(x < 2 || x > 2), Array{0, 1, 0, 1}));
    BOOST_TEST(same(maximum(x, 2), Array{2, 2, 3, not_a_number}));
    BOOST_TEST(same(minimum(2, x), Array{1, 2, 2, not_a_number}));
  });
}

BOOST_AUTO_TEST_CASE(types_promote_but_numbers_do_not_widen) {
  const Tensor single = xt::xarray<float>{1, 2};
  const Tensor whole = Indices{1, 2};
  BOOST_TEST((single * 0.1).dtype() == DType::float32);
  BOOST_TEST((single + whole).dtype() == DType::float32);
  BOOST_TEST((single + Tensor(0.1)).dtype() == DType::float64);
  BOOST_TEST((whole * 2).dtype() == DType::int64);
  BOOST_TEST((whole > 1).dtype() == DType::boolean);
  BOOST_TEST(same(whole / 2, Array{0.5, 1}));
  BOOST_TEST(same(whole * 0.5, Array{0.5, 1}));
  BOOST_TEST(same((whole > 0) + (whole > 1), Array{1, 2}));
  BOOST_TEST(same(where(Tensor(1e-60), single, 0), Array{1, 2}));
}

BOOST_AUTO_TEST_CASE(integers_stay_exact_past_two_to_the_53) {
  constexpr std::int64_t big = (std::int64_t{1} << 60) + 1;
  on_each_instruction_set([&] {
    const Tensor result = abs(Tensor(Indices{big, -big}) * 3 - 1);
    BOOST_TEST(result.elements<std::int64_t>()[0] == 3 * big - 1);
    BOOST_TEST(result.elements<std::int64_t>()[1] == 3 * big + 1);
  });
}

BOOST_AUTO_TEST_CASE(casts_truncate_and_saturate) {
  const Tensor whole = sb::cast<std::int64_t>(Array{-1.9, 2.9, not_a_number, 1e300, -inf});
  const std::array<std::int64_t, 5> want{-1, 2, 0, INT64_MAX, INT64_MIN};
  BOOST_TEST(std::ranges::equal(whole.elements<std::int64_t>(), want));
  BOOST_TEST(same(sb::cast<bool>(Array{0, -0.5, not_a_number}), Array{0, 1, 1}));
  BOOST_TEST(
      same(sb::grad([](const Tensor& x) { return sum(square(cast<float>(x))); }, Array{1, 2}),
           Array{2, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
