// Temporaries, aliases and leftovers, which the sanitizers watch too.
#include "support/heap.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;
using Scalars = std::vector<Scalar>;
using Vector = std::vector<double>;

namespace {

template <class T>
concept TakenByStdExp = requires(T x) { std::exp(x); };

static_assert(TakenByStdExp<double> && !TakenByStdExp<Scalar> && !TakenByStdExp<Tensor>);
static_assert(!std::is_assignable_v<double&, Scalar> && !std::is_assignable_v<double&, Tensor>);

/// (2 x + 1) (1, 2)
auto from_locals(const Tensor& x) {
  const Array weights{1, 2};
  const auto doubled = x + x;
  return (doubled + 1) * weights;
}

constexpr std::size_t kibibyte = 1024;

}  // namespace

BOOST_AUTO_TEST_SUITE(lifetime)

BOOST_AUTO_TEST_CASE(an_expression_of_locals_and_temporaries_can_be_kept) {
  const auto objective = [](const Tensor& x) {
    const auto kept = from_locals(x * x) + Array{10, 20};
    return sum(kept);
  };
  const auto [value, gradient] = sb::value_and_grad(objective, Array{1, 3});
  BOOST_TEST(value == 71);
  BOOST_TEST(same(gradient, Array{4, 24}));
}

BOOST_AUTO_TEST_CASE(a_view_of_a_temporary_owns_its_data) {
  const auto column = view(Tensor(Array{{1, 2}, {3, 4}}) * 2, xt::all(), 1);
  const auto turned = transpose(Tensor(Array{{1, 2}, {3, 4}}));
  BOOST_TEST(same(column, Array{4, 8}));
  BOOST_TEST(same(turned, Array{{1, 3}, {2, 4}}));
}

BOOST_AUTO_TEST_CASE(a_value_assigned_from_itself_is_read_first) {
  const auto on_tensors = [](Tensor a) {
    a = a * a;
    a *= a;
    a = transpose(a);
    return a[0][1];
  };
  const auto on_scalars = [](Scalar x) {
    x = x * x;
    x *= x;
    return x;
  };
  BOOST_TEST(same(sb::grad(on_tensors, Array{{1, 2}, {3, 4}}), Array{{0, 0}, {108, 0}}));
  BOOST_TEST(sb::grad(on_scalars, 3.0) == 108);
}

BOOST_AUTO_TEST_CASE(data_that_changes_or_goes_away_before_the_sweep_was_copied) {
  const auto objective = [](const Tensor& x) {
    auto data = std::make_unique<Array>(Array{2, 3});
    const Tensor first = sum(x * *data);
    data->fill(10);
    const Tensor second = sum(x * *data);
    data.reset();
    return first + second;
  };
  BOOST_TEST(same(sb::grad(objective, Array{1, 1}), Array{12, 13}));
}

BOOST_AUTO_TEST_CASE(default_static_and_resized_values_are_constants) {
  static const Scalar static_scalar = 2 * Scalar(1.5);
  static const Tensor static_tensor = 2 * Tensor(2.5);
  Scalars grown(1, 7);
  grown.resize(1000);
  const auto objective = [&](Scalar x) {
    return x * (static_scalar + static_tensor + grown[0] + grown[999] + Tensor() + Scalar());
  };
  BOOST_TEST(sb::grad(objective, 1.0) == 15);
}

BOOST_AUTO_TEST_CASE(the_gradient_is_of_the_input_whatever_becomes_of_the_argument) {
  const auto on_scalars = [](Scalars& x) {
    Scalars moved = std::move(x);
    x = {0, 0};
    moved[0] = moved[0] * moved[1];
    moved[1] = 5;
    return moved[0] * moved[1] + x[0];
  };
  const auto on_params = [](Params& p) {
    const Tensor moved = std::move(p["a"]);
    p["a"] = 3 * moved;
    return p["a"] * moved;
  };
  BOOST_TEST(sb::grad(on_scalars, Vector{2, 3}) == (Vector{15, 10}));
  BOOST_TEST(same(sb::grad(on_params, Params{{"a", 2.0}})["a"], 12));
}

BOOST_AUTO_TEST_CASE(calls_that_throw_leave_nothing_behind) {
  const Array point = xt::ones<double>({1000});
  const auto objective = [](const Tensor& x) -> Tensor {
    const Scalars elements = scalars(exp(x));
    static_cast<void>(sb::grad([&](Scalar y) { return y * elements[0]; }, Scalar(1)));
    throw std::domain_error("midway");
  };
  const auto fail = [&](int times) {
    for (int i = 0; i < times; ++i) {
      BOOST_CHECK_THROW(sb::grad(objective, point), std::domain_error);
    }
    return heap_bytes();
  };
  const std::size_t warm = fail(10);
  BOOST_TEST(fail(1000) < warm + 16 * kibibyte);
}

BOOST_AUTO_TEST_CASE(two_calls_give_the_same_bits) {
  const Tensor x = sb::Random(1).normal({50});
  const auto objective = [](const Tensor& y) { return logsumexp(y) * y(3) + sin(y(4)); };
  const Tensor first = sb::grad(objective, x);
  BOOST_TEST(same(sb::grad(objective, x), first));
}

BOOST_AUTO_TEST_CASE(a_loss_kept_from_each_step_holds_only_its_number) {
  constexpr std::size_t steps = 100'000;
  constexpr std::size_t bytes_for_a_number = 320;
  std::vector<Tensor> losses;
  losses.reserve(steps);
  const auto objective = [&](const Tensor& x) { return losses.emplace_back(sum(square(x - 1))); };
  Tensor x = xt::zeros<double>({100});
  std::size_t warm = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    x -= 0.25 * sb::grad(objective, x);
    warm = step == 100 ? heap_bytes() : warm;
  }
  BOOST_TEST(heap_bytes() < warm + steps * bytes_for_a_number);
  BOOST_TEST(same(losses[2], 6.25));
}

BOOST_AUTO_TEST_CASE(a_shape_whose_size_overflows_is_refused) {
  constexpr std::size_t huge = std::size_t{1} << 32U;
  const Tensor column = sb::broadcast(1.0, {huge, 1});
  BOOST_TEST(refuses([&] { return column * transpose(column); }, {"4294967296"}));
}

BOOST_AUTO_TEST_CASE(a_row_of_data_that_leaves_an_objective_outlives_the_data) {
  sb::Tensor of_owned;
  sb::Tensor of_borrowed;
  {
    std::vector<double> elements{1, 2, 3, 4};
    const sb::Tensor borrowed = sb::Tensor::borrow(elements, {2, 2});
    const sb::Tensor owned = xt::xarray<double>{{5, 6}, {7, 8}};
    const auto f = [&](const sb::Tensor& x) {
      of_owned = owned[-1];
      of_borrowed = borrowed[1];
      return sum(x * (of_owned + of_borrowed));
    };
    BOOST_TEST((sb::grad(f, xt::xarray<double>{0, 0}) == xt::xarray<double>{10, 12}));
    std::ranges::fill(elements, 0);
  }
  BOOST_TEST((of_owned.array() == xt::xarray<double>{7, 8}));
  BOOST_TEST((of_borrowed.array() == xt::xarray<double>{3, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
