#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <switchback/eigen.hpp>
#include <tuple>
#include <valarray>

namespace sb = switchback;
using Vector = std::vector<double>;

namespace {

const auto f = [](const auto& x) { return x[0] * x[0] * x[1]; };
const auto g = [](const auto& x) { return Vector{2.0 * x[0] * x[1], 1.0 * x[0] * x[0]}; };
const auto flipped = [](const auto& x) { return Vector{g(x)[0], -g(x)[1]}; };

template <class X>
void expect_both_verdicts(const X& x) {
  BOOST_TEST(sb::check_gradient(f, g, x));
  BOOST_TEST(sb::check_gradient(f, flipped, x).mistake == sb::Mistake::sign);
}

/// Has no iterators and no brackets.
struct Bare {
  Vector elements;

  [[nodiscard]] std::size_t size() const { return elements.size(); }
  [[nodiscard]] const double* data() const { return elements.data(); }
  double* data() { return elements.data(); }
};

struct Alias {
  double* elements;

  [[nodiscard]] static std::size_t size() { return 1; }
  [[nodiscard]] double* data() const { return elements; }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(plain_points)

BOOST_AUTO_TEST_CASE(may_be_any_vector_of_float_or_double) {
  const Vector x{0.3, 0.7};
  expect_both_verdicts(x);
  expect_both_verdicts(std::span(x));
  expect_both_verdicts(std::vector<float>{0.3F, 0.7F});
  expect_both_verdicts(std::array{0.3, 0.7});
  expect_both_verdicts(std::valarray{0.3, 0.7});
  expect_both_verdicts(xt::xtensor<float, 1>{0.3F, 0.7F});
  expect_both_verdicts(xt::adapt(x));
  expect_both_verdicts(Eigen::Vector2f(0.3F, 0.7F));
  expect_both_verdicts(Eigen::Map<const Eigen::VectorXd>(x.data(), 2));
  const auto first = [](const Bare& at) { return at.elements[0]; };
  BOOST_TEST(sb::check_gradient(first, [](const Bare&) { return Bare{{1, 0}}; }, Bare{x}));
}

BOOST_AUTO_TEST_CASE(may_be_a_number) {
  const auto sine = [](auto x) { return std::sin(x); };
  const auto cosine = [](auto x) { return std::cos(x); };
  BOOST_TEST(sb::check_gradient(sine, cosine, 0.5F));
  BOOST_TEST(sb::check_gradient(sine, cosine, 2));
}

BOOST_AUTO_TEST_CASE(count_in_rows_whatever_their_layout) {
  const auto corner = [](const auto& m) { return 3 * m(0, 2); };
  const auto none = [](const auto&) { return xt::xarray<double>{{0, 0, 0}, {0, 0, 0}}; };
  const xt::xarray<double, xt::layout_type::column_major> columns{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(sb::check_gradient(corner, none, columns).slopes.at(0).name == "x(0, 2)");
  BOOST_TEST(sb::check_gradient(corner, none, Eigen::MatrixXd::Ones(2, 3)).slopes.at(0).name ==
             "x(0, 2)");
}

BOOST_AUTO_TEST_CASE(give_functions_that_return_lazy_expressions) {
  using Array = xt::xarray<double>;
  BOOST_TEST(sb::check_gradient([](const Array& x) { return xt::sum(x * x); },
                                [](const Array& x) { return 2 * x; }, Array{0.3, 0.7}));
  BOOST_TEST(sb::check_gradient([](const Eigen::VectorXd& x) { return x.squaredNorm(); },
                                [](const Eigen::VectorXd& x) { return 2 * x; },
                                Eigen::VectorXd::LinSpaced(3, 0.2, 0.9).eval()));
}

BOOST_AUTO_TEST_CASE(give_one_function_for_value_and_gradient) {
  const Vector x{0.3, 0.7};
  BOOST_TEST(sb::check_gradient([](const Vector& at) { return std::pair(f(at), g(at)); }, x));
  BOOST_TEST(
      !sb::check_gradient([](const Vector& at) { return std::tuple(f(at), flipped(at)); }, x));
  const auto writes = [](const Vector& at, Vector& gradient) {
    gradient = g(at);
    return f(at);
  };
  BOOST_TEST(sb::check_gradient(writes, x));
}

BOOST_AUTO_TEST_CASE(give_a_gradient_zeros_to_write_into) {
  const auto adds = [](std::span<const double> at, std::span<double> gradient) {
    gradient[0] += g(at)[0];
    gradient[1] += g(at)[1];
  };
  BOOST_TEST(sb::check_gradient(f, adds, std::array{0.3, 0.7}));
}

BOOST_AUTO_TEST_CASE(may_be_taken_and_written_through_pointers) {
  const auto value = [](const double* at) { return f(at); };
  const auto writes = [](const double* at, double* out) { std::ranges::copy(g(at), out); };
  const auto both = [](const double* at, double* out) {
    std::ranges::copy(flipped(at), out);
    return f(at);
  };
  const auto assigns = [](const Vector& at, Vector* out) { *out = g(at); };
  const Vector x{0.3, 0.7};
  BOOST_TEST(sb::check_gradient(value, writes, x));
  BOOST_TEST(sb::check_gradient(value, writes, Eigen::Vector2d(0.3, 0.7)));
  BOOST_TEST(sb::check_gradient(value, assigns, x));
  BOOST_TEST(sb::check_gradient(both, x).mistake == sb::Mistake::sign);
}

BOOST_AUTO_TEST_CASE(survive_a_function_that_ruins_its_argument) {
  const auto ruins = [](Vector& at) { return f(std::exchange(at, {})); };
  BOOST_TEST(sb::check_gradient(ruins, g, Vector{0.3, 0.7}));
}

BOOST_AUTO_TEST_CASE(are_refused_if_a_copy_would_write_the_original) {
  double x = 0.3;
  const auto first = [](const Alias& at) { return *at.elements; };
  BOOST_CHECK_THROW(static_cast<void>(sb::check_gradient(first, first, Alias{&x})), sb::Error);
}

BOOST_AUTO_TEST_CASE(can_be_compared_with_the_tape) {
  BOOST_TEST(sb::compare_gradient(f, g, std::array{0.3, 0.7}));
  BOOST_TEST(sb::compare_gradient(f, g, Eigen::Vector2d(0.3, 0.7)));
  BOOST_TEST(sb::grad(f, Eigen::Vector2d(3, 2))[1] == 9);
  BOOST_TEST(sb::grad(f, std::array{3.0, 2.0})[0] == 12);
}

BOOST_AUTO_TEST_SUITE_END()
