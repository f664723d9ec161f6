// Objectives of six variables, each smooth on [0.3, 1.7], with gradients worked out by hand.
#pragma once

#include <array>
#include <cmath>
#include <string_view>
#include <switchback/autodiff.hpp>
#include <vector>

namespace objectives {

using Vector = std::vector<double>;
using Scalars = std::vector<switchback::Scalar>;

inline constexpr std::size_t size = 6;

struct Objective {
  /// `slope(x, i)` is component i of the gradient.
  template <class Value>
  Objective(std::string_view title, Value generic, double (*component)(const Vector&, std::size_t))
      : name(title), value(generic), recorded(generic), slope(component) {}

  [[nodiscard]] Vector gradient(const Vector& x) const {
    Vector slopes;
    for (std::size_t i = 0; i < size; ++i) {
      slopes.push_back(slope(x, i));
    }
    return slopes;
  }

  std::string_view name;
  double (*value)(const Vector&);
  switchback::Scalar (*recorded)(const Scalars&);
  double (*slope)(const Vector&, std::size_t);
};

/// The sum of term(0) to term(count - 1).
template <class Term>
auto total(Term term, std::size_t count = size) {
  auto sum = term(0);
  for (std::size_t i = 1; i < count; ++i) {
    sum += term(i);
  }
  return sum;
}

inline double weight(std::size_t i) {
  return 1 + 0.37 * static_cast<double>(i);
}

inline constexpr std::size_t examples = 20;

inline double feature(std::size_t row, std::size_t column) {
  return std::sin(static_cast<double>(1 + row * row + 7 * column * (row + 1)));
}

template <class X>
auto score(const X& x, std::size_t row) {
  return total([&](std::size_t j) { return feature(row, j) * x[j]; });
}

template <class X>
auto squares(const X& x) {
  return total([&](std::size_t i) { return x[i] * x[i]; });
}

template <class X>
auto product(const X& x) {
  return x[0] * x[1] * x[2] * x[3] * x[4] * x[5];
}

template <class X>
auto spring(const X& x, std::size_t i) {
  return x[i + 1] - x[i] * x[i];
}

inline std::array<Objective, 12> all() {
  using std::size_t;
  using namespace switchback;
  return {{
      {"rosenbrock",
       [](const auto& x) {
         return total([&](size_t i) { return 100 * square(spring(x, i)) + square(1 - x[i]); },
                      size - 1);
       },
       [](const Vector& x, size_t i) {
         const double own = i + 1 < size ? -400 * x[i] * spring(x, i) - 2 * (1 - x[i]) : 0;
         return own + (i > 0 ? 200 * spring(x, i - 1) : 0);
       }},
      {"least squares",
       [](const auto& x) {
         return total([&](size_t r) { return square(score(x, r) - 1); }, examples);
       },
       [](const Vector& x, size_t i) {
         return total([&](size_t r) { return 2 * (score(x, r) - 1) * feature(r, i); }, examples);
       }},
      {"logistic",
       [](const auto& x) {
         return total([&](size_t r) { return log1p(exp(score(x, r))); }, examples);
       },
       [](const Vector& x, size_t i) {
         return total([&](size_t r) { return feature(r, i) / (1 + std::exp(-score(x, r))); },
                      examples);
       }},
      {"log-sum-exp", [](const auto& x) { return log(total([&](size_t i) { return exp(x[i]); })); },
       [](const Vector& x, size_t i) {
         return std::exp(x[i]) / total([&](size_t j) { return std::exp(x[j]); });
       }},
      {"norm", [](const auto& x) { return sqrt(squares(x)); },
       [](const Vector& x, size_t i) { return x[i] / std::sqrt(squares(x)); }},
      {"product", [](const auto& x) { return product(x); },
       [](const Vector& x, size_t i) { return product(x) / x[i]; }},
      {"entropy",
       [](const auto& x) { return total([&](size_t i) { return x[i] * log(3 * x[i]); }); },
       [](const Vector& x, size_t i) { return std::log(3 * x[i]) + 1; }},
      {"waves",
       [](const auto& x) { return total([&](size_t i) { return sin(3 * weight(i) * x[i]); }); },
       [](const Vector& x, size_t i) { return 3 * weight(i) * std::cos(3 * weight(i) * x[i]); }},
      {"bell", [](const auto& x) { return exp(-squares(x) / 8); },
       [](const Vector& x, size_t i) { return -x[i] / 4 * std::exp(-squares(x) / 8); }},
      {"barrier", [](const auto& x) { return total([&](size_t i) { return weight(i) / x[i]; }); },
       [](const Vector& x, size_t i) { return -weight(i) / (x[i] * x[i]); }},
      {"neuron", [](const auto& x) { return tanh(score(x, 3) / 3); },
       [](const Vector& x, size_t i) {
         return feature(3, i) / 3 / std::pow(std::cosh(score(x, 3) / 3), 2);
       }},
      {"rayleigh",
       [](const auto& x) {
         return total([&](size_t i) { return weight(i) * x[i] * x[i]; }) / squares(x);
       },
       [](const Vector& x, size_t i) {
         const double quotient =
             total([&](size_t j) { return weight(j) * x[j] * x[j]; }) / squares(x);
         return 2 * x[i] * (weight(i) - quotient) / squares(x);
       }},
  }};
}

inline Vector draw_point(switchback::Random& random) {
  Vector x(size);
  for (double& element : x) {
    element = static_cast<float>(0.3 + 1.4 * random.uniform());
  }
  return x;
}

}  // namespace objectives
