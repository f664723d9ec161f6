// Templated code written for double, with loops and branches.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

namespace benchmarks {

/// Runge-Kutta on predator and prey; x is four rates and the two starting populations.
template <class T>
T ode(const std::vector<T>& x, std::size_t steps) {
  const double h = 10.0 / static_cast<double>(steps);
  const T a = 1.5 + 0.1 * x[0];
  const T b = 1 + 0.1 * x[1];
  const T c = 3 + 0.1 * x[2];
  const T d = 1 + 0.1 * x[3];
  const auto rate = [&](const T& u, const T& v) {
    return std::pair<T, T>(u * (a - b * v), v * (d * u - c));
  };
  T u = 2 + x[4];
  T v = 2 + x[5];
  T loss = 0;
  for (std::size_t i = 0; i < steps; ++i) {
    const auto [u1, v1] = rate(u, v);
    const auto [u2, v2] = rate(u + h / 2 * u1, v + h / 2 * v1);
    const auto [u3, v3] = rate(u + h / 2 * u2, v + h / 2 * v2);
    const auto [u4, v4] = rate(u + h * u3, v + h * v3);
    u += h / 6 * (u1 + 2 * (u2 + u3) + u4);
    v += h / 6 * (v1 + 2 * (v2 + v3) + v4);
    loss += h * (u - v) * (u - v);
  }
  return loss;
}

/// log |det| of an n x n matrix, by elimination with row pivoting.
template <class T>
T elimination(std::vector<T> a, std::size_t n) {
  using std::fabs;
  using std::log;
  T total = 0;
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      pivot = fabs(a[i * n + k]) > fabs(a[pivot * n + k]) ? i : pivot;
    }
    for (std::size_t j = k; j < n; ++j) {
      std::swap(a[k * n + j], a[pivot * n + j]);
    }
    total += log(fabs(a[k * n + k]));
    for (std::size_t i = k + 1; i < n; ++i) {
      const T factor = a[i * n + k] / a[k * n + k];
      for (std::size_t j = k + 1; j < n; ++j) {
        a[i * n + j] -= factor * a[k * n + j];
      }
    }
  }
  return total;
}

/// An Asian call by Monte Carlo; x moves the volatility of each of twelve months.
template <class T>
T paths(const std::vector<T>& x, const std::vector<double>& shocks) {
  using std::exp;
  T total = 0;
  for (std::size_t first = 0; first < shocks.size(); first += 12) {
    T price = 100;
    T average = 0;
    for (std::size_t month = 0; month < 12; ++month) {
      const T volatility = 0.06 + 0.01 * x[month];
      price *= exp(volatility * (1.7 * shocks[first + month] - 0.5 * volatility));
      average += price / 12;
    }
    if (average > 100) {
      total += average - 100;
    }
  }
  return total;
}

/// A softened Lennard-Jones energy with a cut-off.
template <class T>
T atoms(const std::vector<T>& x) {
  T energy = 0;
  for (std::size_t i = 0; i < x.size(); i += 3) {
    for (std::size_t j = 0; j < i; j += 3) {
      const T dx = x[i] - x[j];
      const T dy = x[i + 1] - x[j + 1];
      const T dz = x[i + 2] - x[j + 2];
      const T r2 = dx * dx + dy * dy + dz * dz + 0.5;
      if (r2 <= 3) {
        const T r6 = 1 / (r2 * r2 * r2);
        energy += r6 * (r6 - 1);
      }
    }
  }
  return energy;
}

}  // namespace benchmarks
