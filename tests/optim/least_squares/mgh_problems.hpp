// The 35 problems of Moré, Garbow and Hillstrom (ACM TOMS 7(1), 1981). Each
// minimizes the sum of its squared residuals.
#pragma once

#include <algorithm>
#include <numbers>
#include <string_view>
#include <switchback/autodiff.hpp>
#include <vector>

namespace mgh {

using switchback::Scalar;
using Scalars = std::vector<Scalar>;
using Vector = std::vector<double>;

/// term(1), ..., term(count)
template <class T = Scalar, class Term>
std::vector<T> each(std::size_t count, Term term) {
  std::vector<T> terms;
  terms.reserve(count);
  for (std::size_t i = 1; i <= count; ++i) {
    terms.push_back(term(static_cast<double>(i)));
  }
  return terms;
}

/// The sum of term(j) for j from `first` to `last`.
template <class Term>
Scalar sum_over(double first, double last, Term term) {
  Scalar total = 0;
  for (auto j = static_cast<int>(first); j <= static_cast<int>(last); ++j) {
    total += term(static_cast<double>(j));
  }
  return total;
}

/// The paper's v_i, which is 0 beyond the ends.
template <class T>
T at(const std::vector<T>& v, double i) {
  return i >= 1 && i <= static_cast<double>(v.size()) ? v[static_cast<std::size_t>(i) - 1] : T(0);
}

inline Scalars rosenbrock(const Scalars& x) {
  Scalars r;
  for (std::size_t i = 0; i < x.size(); i += 2) {
    r.insert(r.end(), {10 * (x[i + 1] - x[i] * x[i]), 1 - x[i]});
  }
  return r;
}

inline Scalars freudenstein_roth(const Scalars& x) {
  return {-13 + x[0] + ((5 - x[1]) * x[1] - 2) * x[1],
          -29 + x[0] + ((x[1] + 1) * x[1] - 14) * x[1]};
}

inline Scalars powell_badly_scaled(const Scalars& x) {
  return {1e4 * x[0] * x[1] - 1, exp(-x[0]) + exp(-x[1]) - 1.0001};
}

inline Scalars brown_badly_scaled(const Scalars& x) {
  return {x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2};
}

inline Scalars beale(const Scalars& x) {
  return {1.5 - x[0] * (1 - x[1]), 2.25 - x[0] * (1 - x[1] * x[1]),
          2.625 - x[0] * (1 - x[1] * x[1] * x[1])};
}

inline Scalars jennrich_sampson(const Scalars& x) {
  return each(10, [&](double i) { return 2 + 2 * i - exp(i * x[0]) - exp(i * x[1]); });
}

inline Scalars helical_valley(const Scalars& x) {
  const Scalar turns = atan(x[1] / x[0]) / (2 * std::numbers::pi) + (x[0] < 0 ? 0.5 : 0);
  return {10 * (x[2] - 10 * turns), 10 * (sqrt(x[0] * x[0] + x[1] * x[1]) - 1), x[2]};
}

inline Scalars bard(const Scalars& x) {
  const Vector y{0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39,
                 0.37, 0.58, 0.73, 0.96, 1.34, 2.10, 4.39};
  return each(15, [&](double i) {
    return at(y, i) - (x[0] + i / ((16 - i) * x[1] + std::min(i, 16 - i) * x[2]));
  });
}

inline Scalars gaussian(const Scalars& x) {
  const Vector y{0.0009, 0.0044, 0.0175, 0.0540, 0.1295, 0.2420, 0.3521, 0.3989,
                 0.3521, 0.2420, 0.1295, 0.0540, 0.0175, 0.0044, 0.0009};
  return each(
      15, [&](double i) { return x[0] * exp(-x[1] * square((8 - i) / 2 - x[2]) / 2) - at(y, i); });
}

inline Scalars meyer(const Scalars& x) {
  const Vector y{34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744,
                 8261,  7030,  6005,  5147,  4427,  3820,  3307,  2872};
  return each(16, [&](double i) { return x[0] * exp(x[1] / (45 + 5 * i + x[2])) - at(y, i); });
}

inline Scalars gulf(const Scalars& x) {
  return each(100, [&](double i) {
    const double t = i / 100;
    const double v = 25 + std::pow(-50 * std::log(t), 2.0 / 3);
    return exp(-pow(abs(v - x[1]), x[2]) / x[0]) - t;
  });
}

inline Scalars box(const Scalars& x) {
  return each(10, [&](double i) {
    const double t = i / 10;
    return exp(-t * x[0]) - exp(-t * x[1]) - x[2] * (std::exp(-t) - std::exp(-10 * t));
  });
}

inline Scalars powell_singular(const Scalars& x) {
  Scalars r;
  for (std::size_t i = 0; i < x.size(); i += 4) {
    r.insert(r.end(), {x[i] + 10 * x[i + 1], std::sqrt(5) * (x[i + 2] - x[i + 3]),
                       square(x[i + 1] - 2 * x[i + 2]), std::sqrt(10) * square(x[i] - x[i + 3])});
  }
  return r;
}

inline Scalars wood(const Scalars& x) {
  return {10 * (x[1] - x[0] * x[0]),
          1 - x[0],
          std::sqrt(90) * (x[3] - x[2] * x[2]),
          1 - x[2],
          std::sqrt(10) * (x[1] + x[3] - 2),
          (x[1] - x[3]) / std::sqrt(10)};
}

inline Scalars kowalik_osborne(const Scalars& x) {
  const Vector y{0.1957, 0.1947, 0.1735, 0.1600, 0.0844, 0.0627,
                 0.0456, 0.0342, 0.0323, 0.0235, 0.0246};
  const Vector inputs{4, 2, 1, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625};
  return each(11, [&](double i) {
    const double u = at(inputs, i);
    return at(y, i) - x[0] * (u * u + u * x[1]) / (u * u + u * x[2] + x[3]);
  });
}

inline Scalars brown_dennis(const Scalars& x) {
  return each(20, [&](double i) {
    const double t = i / 5;
    return square(x[0] + t * x[1] - std::exp(t)) + square(x[2] + x[3] * std::sin(t) - std::cos(t));
  });
}

inline Scalars osborne_1(const Scalars& x) {
  const Vector y{0.844, 0.908, 0.932, 0.936, 0.925, 0.908, 0.881, 0.850, 0.818, 0.784, 0.751,
                 0.718, 0.685, 0.658, 0.628, 0.603, 0.580, 0.558, 0.538, 0.522, 0.506, 0.490,
                 0.478, 0.467, 0.457, 0.448, 0.438, 0.431, 0.424, 0.420, 0.414, 0.411, 0.406};
  return each(33, [&](double i) {
    const double t = 10 * (i - 1);
    return at(y, i) - (x[0] + x[1] * exp(-t * x[3]) + x[2] * exp(-t * x[4]));
  });
}

inline Scalars biggs(const Scalars& x) {
  return each(13, [&](double i) {
    const double t = i / 10;
    const double y = std::exp(-t) - 5 * std::exp(-10 * t) + 3 * std::exp(-4 * t);
    return x[2] * exp(-t * x[0]) - x[3] * exp(-t * x[1]) + x[5] * exp(-t * x[4]) - y;
  });
}

inline Scalars osborne_2(const Scalars& x) {
  const Vector y{1.366, 1.191, 1.112, 1.013, 0.991, 0.885, 0.831, 0.847, 0.786, 0.725, 0.746,
                 0.679, 0.608, 0.655, 0.616, 0.606, 0.602, 0.626, 0.651, 0.724, 0.649, 0.649,
                 0.694, 0.644, 0.624, 0.661, 0.612, 0.558, 0.533, 0.495, 0.500, 0.423, 0.395,
                 0.375, 0.372, 0.391, 0.396, 0.405, 0.428, 0.429, 0.523, 0.562, 0.607, 0.653,
                 0.672, 0.708, 0.633, 0.668, 0.645, 0.632, 0.591, 0.559, 0.597, 0.625, 0.739,
                 0.710, 0.729, 0.720, 0.636, 0.581, 0.428, 0.292, 0.162, 0.098, 0.054};
  return each(65, [&](double i) {
    const double t = (i - 1) / 10;
    const auto peak = [&](std::size_t k) { return x[k] * exp(-square(t - x[k + 7]) * x[k + 4]); };
    return at(y, i) - (x[0] * exp(-t * x[4]) + peak(1) + peak(2) + peak(3));
  });
}

inline Scalars watson(const Scalars& x) {
  Scalars r = each(29, [&](double i) {
    const auto term = [&](double j) { return at(x, j) * std::pow(i / 29, j - 1); };
    const auto slope = [&](double j) { return (j - 1) * at(x, j) * std::pow(i / 29, j - 2); };
    return sum_over(2, 9, slope) - square(sum_over(1, 9, term)) - 1;
  });
  r.insert(r.end(), {x[0], x[1] - x[0] * x[0] - 1});
  return r;
}

inline Scalars penalty_1(const Scalars& x) {
  Scalars r = each(10, [&](double i) { return std::sqrt(1e-5) * (at(x, i) - 1); });
  r.push_back(sum_over(1, 10, [&](double j) { return square(at(x, j)); }) - 0.25);
  return r;
}

inline Scalars penalty_2(const Scalars& x) {
  Scalars r{x[0] - 0.2};
  const auto gap = [&](double i, double target) {
    return std::sqrt(1e-5) * (exp(at(x, i) / 10) - std::exp(target / 10));
  };
  for (int i = 2; i <= 10; ++i) {
    r.insert(r.end(), {gap(i, i) + gap(i - 1, i - 1), gap(i, -1)});
  }
  r.push_back(sum_over(1, 10, [&](double j) { return (11 - j) * square(at(x, j)); }) - 1);
  return r;
}

inline Scalars variably_dimensioned(const Scalars& x) {
  Scalars r = each(10, [&](double i) { return at(x, i) - 1; });
  const Scalar s = sum_over(1, 10, [&](double j) { return j * (at(x, j) - 1); });
  r.insert(r.end(), {s, s * s});
  return r;
}

inline Scalars trigonometric(const Scalars& x) {
  const Scalar s = sum_over(1, 10, [&](double j) { return cos(at(x, j)); });
  return each(10, [&](double i) { return 10 - s + i * (1 - cos(at(x, i))) - sin(at(x, i)); });
}

inline Scalars brown_almost_linear(const Scalars& x) {
  const Scalar s = sum_over(1, 10, [&](double j) { return at(x, j); });
  Scalars r = each(9, [&](double i) { return at(x, i) + s - 11; });
  Scalar product = 1;
  for (const Scalar element : x) {
    product *= element;
  }
  r.push_back(product - 1);
  return r;
}

inline Scalars boundary_value(const Scalars& x) {
  const double h = 1.0 / 11;
  return each(10, [&](double i) {
    return 2 * at(x, i) - at(x, i - 1) - at(x, i + 1) + h * h * pow(at(x, i) + i * h + 1, 3) / 2;
  });
}

inline Scalars integral_equation(const Scalars& x) {
  const double h = 1.0 / 11;
  const auto cube = [&](double j) { return pow(at(x, j) + j * h + 1, 3); };
  return each(10, [&](double i) {
    const Scalar below = sum_over(1, i, [&](double j) { return j * h * cube(j); });
    const Scalar above = sum_over(i + 1, 10, [&](double j) { return (1 - j * h) * cube(j); });
    return at(x, i) + h * ((1 - i * h) * below + i * h * above) / 2;
  });
}

inline Scalars broyden_tridiagonal(const Scalars& x) {
  return each(10, [&](double i) {
    return (3 - 2 * at(x, i)) * at(x, i) - at(x, i - 1) - 2 * at(x, i + 1) + 1;
  });
}

inline Scalars broyden_banded(const Scalars& x) {
  const auto term = [&](double j) { return at(x, j) * (1 + at(x, j)); };
  return each(10, [&](double i) {
    return at(x, i) * (2 + 5 * square(at(x, i))) + 1 - sum_over(i - 5, i - 1, term) - term(i + 1);
  });
}

inline Scalars linear_full_rank(const Scalars& x) {
  const Scalar s = sum_over(1, 10, [&](double j) { return at(x, j); });
  return each(20, [&](double i) { return at(x, i) - s / 10 - 1; });
}

inline Scalars linear_rank_1(const Scalars& x) {
  const Scalar s = sum_over(1, 10, [&](double j) { return j * at(x, j); });
  return each(20, [&](double i) { return i * s - 1; });
}

inline Scalars linear_rank_1_with_zeros(const Scalars& x) {
  const Scalar s = sum_over(2, 9, [&](double j) { return j * at(x, j); });
  return each(20, [&](double i) { return (i < 20 ? i - 1 : 0) * s - 1; });
}

inline Scalars chebyquad(const Scalars& x) {
  Scalars r = each(8, [](double i) { return std::fmod(i, 2) == 0 ? 1 / (i * i - 1) : 0; });
  for (const Scalar element : x) {
    const Scalar z = 2 * element - 1;
    Scalar lower = 1;
    Scalar polynomial = z;
    for (Scalar& residual : r) {
      residual += polynomial / 8;
      lower = std::exchange(polynomial, 2 * z * polynomial - lower);
    }
  }
  return r;
}

struct Problem {
  /// Within 1e-5 of a listed value, relatively, or at most 1e-10 where that is 0.
  [[nodiscard]] bool is_minimum(double value) const {
    return std::ranges::any_of(minima, [&](double listed) {
      return std::abs(value - listed) <= (listed == 0 ? 1e-10 : 1e-5 * listed);
    });
  }

  [[nodiscard]] Scalar sum_of_squares(const Scalars& x) const {
    Scalar total = 0;
    for (const Scalar residual : residuals(x)) {
      total += residual * residual;
    }
    return total;
  }

  std::string_view name;
  Scalars (*residuals)(const Scalars& x);
  Vector start;
  Vector minima;
};

inline std::vector<Problem> problems() {
  const Vector arch = each<double>(10, [](double j) { return j / 11 * (j / 11 - 1); });
  return {
      {"Rosenbrock", rosenbrock, {-1.2, 1}, {0}},
      {"Freudenstein and Roth", freudenstein_roth, {0.5, -2}, {0, 48.9842}},
      {"Powell badly scaled", powell_badly_scaled, {0, 1}, {0}},
      {"Brown badly scaled", brown_badly_scaled, {1, 1}, {0}},
      {"Beale", beale, {1, 1}, {0}},
      {"Jennrich and Sampson", jennrich_sampson, {0.3, 0.4}, {124.362}},
      {"Helical valley", helical_valley, {-1, 0, 0}, {0}},
      {"Bard", bard, {1, 1, 1}, {8.21487e-3, 17.4286}},
      {"Gaussian", gaussian, {0.4, 1, 0}, {1.12793e-8}},
      {"Meyer", meyer, {0.02, 4000, 250}, {87.9458}},
      {"Gulf", gulf, {5, 2.5, 0.15}, {0}},
      {"Box", box, {0, 10, 20}, {0}},
      {"Powell singular", powell_singular, {3, -1, 0, 1}, {0}},
      {"Wood", wood, {-3, -1, -3, -1}, {0}},
      {"Kowalik and Osborne", kowalik_osborne, {0.25, 0.39, 0.415, 0.39}, {3.07505e-4, 1.02734e-3}},
      {"Brown and Dennis", brown_dennis, {25, 5, -5, -1}, {85822.2}},
      {"Osborne 1", osborne_1, {0.5, 1.5, -1, 0.01, 0.02}, {5.46489e-5}},
      {"Biggs EXP6", biggs, {1, 2, 1, 1, 1, 1}, {0, 5.65565e-3}},
      {"Osborne 2", osborne_2, {1.3, 0.65, 0.65, 0.7, 0.6, 3, 5, 7, 2, 4.5, 5.5}, {4.01377e-2}},
      {"Watson", watson, Vector(9, 0), {1.39976e-6}},
      {"Extended Rosenbrock", rosenbrock, {-1.2, 1, -1.2, 1, -1.2, 1, -1.2, 1, -1.2, 1}, {0}},
      {"Extended Powell", powell_singular, {3, -1, 0, 1, 3, -1, 0, 1, 3, -1, 0, 1}, {0}},
      {"Penalty I", penalty_1, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, {7.08765e-5}},
      {"Penalty II", penalty_2, Vector(10, 0.5), {2.93660e-4}},
      {"Variably dimensioned",
       variably_dimensioned,
       each<double>(10, [](double j) { return 1 - j / 10; }),
       {0}},
      {"Trigonometric", trigonometric, Vector(10, 0.1), {0, 2.79506e-5}},
      {"Brown almost-linear", brown_almost_linear, Vector(10, 0.5), {0, 1}},
      {"Boundary value", boundary_value, arch, {0}},
      {"Integral equation", integral_equation, arch, {0}},
      {"Broyden tridiagonal", broyden_tridiagonal, Vector(10, -1), {0}},
      {"Broyden banded", broyden_banded, Vector(10, -1), {0}},
      {"Linear full rank", linear_full_rank, Vector(10, 1), {10}},
      {"Linear rank 1", linear_rank_1, Vector(10, 1), {190.0 / 41}},
      {"Linear rank 1 with zeros", linear_rank_1_with_zeros, Vector(10, 1), {227.0 / 37}},
      {"Chebyquad", chebyquad, each<double>(8, [](double j) { return j / 9; }), {3.51687e-3}},
  };
}

}  // namespace mgh
