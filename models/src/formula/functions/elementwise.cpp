#include "formula/functions/elementwise.hpp"

#include <switchback/autodiff.hpp>

#include "formula/functions/table.hpp"

namespace switchback::language {
namespace {

/// The library has faster rules for some exponents, where it knows them as plain numbers.
Datum power(const Arguments& arguments) {
  const auto* exponent = arguments[1].get_if<double>();
  if (exponent != nullptr && !arguments[0].is_scalar()) {
    return pow(arguments.tensor(0), *exponent);
  }
  return apply_elementwise<2>([](auto x, auto y) { return pow(x, y); }, arguments.values());
}

/// max and min: of two operands element by element, or else over the axes of one.
template <class Pairwise, class Reduction>
Datum extreme(const Arguments& arguments, Pairwise pairwise, Reduction reduction) {
  if (!arguments.has(1)) {
    return reduction(arguments.tensor(0), arguments.axes(2), Dims::drop);
  }
  if (arguments.has(2)) {
    throw Error(
        "max and min take two values, or one array. For three values write max([a, b, c]), and "
        "along an axis max(m, axis=0).");
  }
  return apply_elementwise<2>(pairwise, arguments.values());
}

std::vector<Function> arithmetic() {
  return {
      elementwise<2>("add(a, b)", [](auto a, auto b) { return a + b; }),
      elementwise<2>("subtract(a, b)", [](auto a, auto b) { return a - b; }),
      elementwise<2>("multiply(a, b)", [](auto a, auto b) { return a * b; }),
      elementwise<2>("divide(a, b)", [](auto a, auto b) { return a / b; }),
      elementwise<1>("negate(x)", [](auto x) { return -x; }),
      {"pow(x, y)", power},
      elementwise<1>("square(x)", [](auto x) { return square(x); }),
      elementwise<1>("sqrt(x)", [](auto x) { return sqrt(x); }),
      elementwise<1>("detach(x)", [](auto x) { return detach(x); }),
  };
}

std::vector<Function> logic() {
  return {
      elementwise<2>("equal(a, b)", [](auto a, auto b) { return a == b; }),
      elementwise<2>("not_equal(a, b)", [](auto a, auto b) { return a != b; }),
      elementwise<2>("less(a, b)", [](auto a, auto b) { return a < b; }),
      elementwise<2>("less_equal(a, b)", [](auto a, auto b) { return a <= b; }),
      elementwise<2>("greater(a, b)", [](auto a, auto b) { return a > b; }),
      elementwise<2>("greater_equal(a, b)", [](auto a, auto b) { return a >= b; }),
      elementwise<2>("logical_and(a, b)", [](auto a, auto b) { return a != 0 && b != 0; }),
      elementwise<2>("logical_or(a, b)", [](auto a, auto b) { return a != 0 || b != 0; }),
      elementwise<1>("logical_not(x)", [](auto x) { return x == 0; }),
  };
}

std::vector<Function> piecewise() {
  return {
      elementwise<3>("where(condition, a, b)",
                     [](auto condition, auto a, auto b) { return where(condition, a, b); }),
      elementwise<2>("maximum(a, b)", [](auto a, auto b) { return maximum(a, b); }),
      elementwise<2>("minimum(a, b)", [](auto a, auto b) { return minimum(a, b); }),
      {"max(x, other=none, axis=all)",
       [](const Arguments& given) {
         return extreme(
             given, [](auto a, auto b) { return maximum(a, b); }, amax);
       }},
      elementwise<2>("fmax(a, b)", [](auto a, auto b) { return fmax(a, b); }),
      elementwise<2>("fmin(a, b)", [](auto a, auto b) { return fmin(a, b); }),
      elementwise<1>("relu(x)", [](auto x) { return relu(x); }),
      elementwise<1>("abs(x)", [](auto x) { return abs(x); }),
      elementwise<1>("sign(x)", [](auto x) { return sign(x); }),
  };
}

std::vector<Function> exponentials() {
  return {
      elementwise<1>("exp(x)", [](auto x) { return exp(x); }),
      elementwise<1>("log(x)", [](auto x) { return log(x); }),
      elementwise<1>("log1p(x)", [](auto x) { return log1p(x); }),
      elementwise<1>("sigmoid(x)", [](auto x) { return sigmoid(x); }),
      elementwise<1>("softplus(x)", [](auto x) { return softplus(x); }),
  };
}

std::vector<Function> trigonometry() {
  return {
      elementwise<1>("sin(x)", [](auto x) { return sin(x); }),
      elementwise<1>("cos(x)", [](auto x) { return cos(x); }),
      elementwise<1>("tanh(x)", [](auto x) { return tanh(x); }),
  };
}

}  // namespace

std::vector<Function> elementwise_functions() {
  return join({arithmetic(), logic(), piecewise(), exponentials(), trigonometry()});
}

}  // namespace switchback::language
