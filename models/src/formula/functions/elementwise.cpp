#include "formula/functions/elementwise.hpp"

#include <algorithm>
#include <switchback/autodiff.hpp>

#include "formula/functions/table.hpp"

namespace switchback::language {
namespace {

/// The library has faster rules for some exponents, where it knows them as plain numbers.
Datum power(const Arguments& given) {
  const auto* exponent = given[1].get_if<double>();
  if (exponent != nullptr && !given[0].is_scalar()) {
    return pow(given.tensor(0), *exponent);
  }
  return apply_elementwise<2>([](auto x, auto y) { return pow(x, y); }, given.values());
}

Datum polygamma_of_whole_order(const Arguments& given) {
  const auto of_order = [order = given.integer(0)](auto x) { return polygamma(order, x); };
  return apply_elementwise<1>(of_order, given.values().subspan(1));
}

/// max and min: of two operands element by element, or else over the axes of one.
template <class Pairwise, class Reduction>
Datum extreme(const Arguments& given, Pairwise pairwise, Reduction reduction) {
  if (!given.has(1)) {
    return reduction(given.tensor(0), given.axes(2), Dims::drop);
  }
  if (given.has(2)) {
    throw Error(
        "max and min take two values, or one array. For three values write max([a, b, c]), and "
        "along an axis max(m, axis=0).");
  }
  return apply_elementwise<2>(pairwise, given.values());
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
      elementwise<1>("cbrt(x)", [](auto x) { return cbrt(x); }),
      elementwise<2>("hypot(a, b)", [](auto a, auto b) { return hypot(a, b); }),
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
      elementwise<2>("logical_and(a, b)", [](auto a, auto b) { return logical_and(a, b); }),
      elementwise<2>("logical_or(a, b)", [](auto a, auto b) { return logical_or(a, b); }),
      elementwise<2>("logical_xor(a, b)", [](auto a, auto b) { return logical_xor(a, b); }),
      elementwise<1>("logical_not(x)", [](auto x) { return logical_not(x); }),
      elementwise<1>("isnan(x)", [](auto x) { return isnan(x); }),
      elementwise<1>("isinf(x)", [](auto x) { return isinf(x); }),
      elementwise<1>("isfinite(x)", [](auto x) { return isfinite(x); }),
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
         return extreme(given, [](auto a, auto b) { return maximum(a, b); }, amax);
       }},
      {"min(x, other=none, axis=all)",
       [](const Arguments& given) {
         return extreme(given, [](auto a, auto b) { return minimum(a, b); }, amin);
       }},
      elementwise<2>("fmax(a, b)", [](auto a, auto b) { return fmax(a, b); }),
      elementwise<2>("fmin(a, b)", [](auto a, auto b) { return fmin(a, b); }),
      elementwise<1>("relu(x)", [](auto x) { return relu(x); }),
      elementwise<1>("abs(x)", [](auto x) { return abs(x); }),
      elementwise<1>("sign(x)", [](auto x) { return sign(x); }),
      elementwise<3>("clip(x, low, high)",
                     [](auto x, auto low, auto high) { return clip(x, low, high); }),
      elementwise<1>("floor(x)", [](auto x) { return floor(x); }),
      elementwise<1>("ceil(x)", [](auto x) { return ceil(x); }),
      elementwise<1>("trunc(x)", [](auto x) { return trunc(x); }),
      elementwise<1>("round(x)", [](auto x) { return round(x); }),
      elementwise<1>("rint(x)", [](auto x) { return rint(x); }),
      elementwise<2>("fmod(a, b)", [](auto a, auto b) { return fmod(a, b); }),
  };
}

std::vector<Function> exponentials() {
  return {
      elementwise<1>("exp(x)", [](auto x) { return exp(x); }),
      elementwise<1>("exp2(x)", [](auto x) { return exp2(x); }),
      elementwise<1>("expm1(x)", [](auto x) { return expm1(x); }),
      elementwise<1>("log(x)", [](auto x) { return log(x); }),
      elementwise<1>("log2(x)", [](auto x) { return log2(x); }),
      elementwise<1>("log10(x)", [](auto x) { return log10(x); }),
      elementwise<1>("log1p(x)", [](auto x) { return log1p(x); }),
      elementwise<1>("sigmoid(x)", [](auto x) { return sigmoid(x); }),
      elementwise<1>("log_sigmoid(x)", [](auto x) { return log_sigmoid(x); }),
      elementwise<1>("logit(x)", [](auto x) { return logit(x); }),
      elementwise<1>("softplus(x)", [](auto x) { return softplus(x); }),
      elementwise<2>("logaddexp(a, b)", [](auto a, auto b) { return logaddexp(a, b); }),
      elementwise<2>("xlogy(x, y)", [](auto x, auto y) { return xlogy(x, y); }),
      elementwise<2>("xlog1py(x, y)", [](auto x, auto y) { return xlog1py(x, y); }),
  };
}

std::vector<Function> trigonometry() {
  return {
      elementwise<1>("sin(x)", [](auto x) { return sin(x); }),
      elementwise<1>("cos(x)", [](auto x) { return cos(x); }),
      elementwise<1>("tan(x)", [](auto x) { return tan(x); }),
      elementwise<1>("asin(x)", [](auto x) { return asin(x); }),
      elementwise<1>("acos(x)", [](auto x) { return acos(x); }),
      elementwise<1>("atan(x)", [](auto x) { return atan(x); }),
      elementwise<2>("atan2(y, x)", [](auto y, auto x) { return atan2(y, x); }),
      elementwise<1>("sinh(x)", [](auto x) { return sinh(x); }),
      elementwise<1>("cosh(x)", [](auto x) { return cosh(x); }),
      elementwise<1>("tanh(x)", [](auto x) { return tanh(x); }),
      elementwise<1>("asinh(x)", [](auto x) { return asinh(x); }),
      elementwise<1>("acosh(x)", [](auto x) { return acosh(x); }),
      elementwise<1>("atanh(x)", [](auto x) { return atanh(x); }),
  };
}

std::vector<Function> special() {
  return {
      elementwise<1>("erf(x)", [](auto x) { return erf(x); }),
      elementwise<1>("erfc(x)", [](auto x) { return erfc(x); }),
      elementwise<1>("normal_cdf(x)", [](auto x) { return normal_cdf(x); }),
      elementwise<1>("log_normal_cdf(x)", [](auto x) { return log_normal_cdf(x); }),
      elementwise<1>("lgamma(x)", [](auto x) { return lgamma(x); }),
      elementwise<1>("tgamma(x)", [](auto x) { return tgamma(x); }),
      elementwise<1>("digamma(x)", [](auto x) { return digamma(x); }),
      elementwise<2>("lbeta(a, b)", [](auto a, auto b) { return lbeta(a, b); }),
      {"polygamma(order, x)", polygamma_of_whole_order},
  };
}

}  // namespace

std::optional<Datum> settle(const Datum& result, std::span<const Datum> operands) {
  if (result.is_constant() || !std::ranges::all_of(operands, &Datum::is_constant)) {
    return result;
  }
  const auto is_finite = [](const Datum& number) { return isfinite(number.scalar()); };
  if (!is_finite(result) && std::ranges::all_of(operands, is_finite)) {
    return std::nullopt;
  }
  return result.scalar().item();
}

std::vector<Function> elementwise_functions() {
  return join({arithmetic(), logic(), piecewise(), exponentials(), trigonometry(), special()});
}

}  // namespace switchback::language
