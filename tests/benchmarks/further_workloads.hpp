// A further set of objectives, of other kinds again.
#pragma once

#include "workloads.hpp"

namespace benchmarks {

/// A filter of 9 taps and a squashing function: a loop over shifted windows.
inline Workload filter(std::size_t n) {
  const Tensor signal = uniform(2, {n + 8});
  const Tensor wanted = uniform(3, {n});
  return {{{"taps", 0.3 * uniform(1, {9})}}, [=](const Params& p) {
            Tensor filtered = 0;
            for (std::size_t k = 0; k < 9; ++k) {
              filtered += p["taps"][k] * view(signal, xt::range(k, k + n));
            }
            return mean(square(tanh(filtered) - wanted));
          }};
}

/// The forward algorithm for a hidden Markov model with 7 states.
inline Workload markov(std::size_t n) {
  const Tensor seen = uniform(3, {n, 1});
  return {{{"moves", uniform(1, {7, 7})}, {"means", uniform(2, {7})}}, [=](const Params& p) {
            const Tensor moves = p["moves"] - expand_dims(logsumexp(p["moves"], 1), 1);
            const Tensor emitted = -0.5 * square(seen - p["means"]);
            Tensor state = p["means"];
            for (std::size_t t = 0; t < n; ++t) {
              state = logsumexp(expand_dims(state, 1) + moves, 0) + emitted[t];
            }
            return logsumexp(state, 0);
          }};
}

/// Regression with Huber's loss: a choice for each element.
inline Workload huber(std::size_t n) {
  const Tensor features = uniform(2, {n, 17});
  const Tensor y = uniform(3, {n});
  return {{{"w", 0.4 * uniform(1, {17})}}, [=](const Params& p) {
            const Tensor size = abs(matmul(features, p["w"]) - y);
            return mean(where(size < 0.5, 0.5 * square(size), 0.5 * size - 0.125));
          }};
}

/// Item response theory: n answers by 997 people to 53 questions.
inline Workload answers(std::size_t n) {
  const Tensor person = indices(4, n, 997);
  const Tensor item = indices(5, n, 53);
  const Tensor wrong = xt::where(uniform(6, {n}) < 0, -1.0, 1.0);
  return {{{"skill", uniform(1, {997})}, {"level", uniform(2, {53})}, {"slope", uniform(3, {53})}},
          [=](const Params& p) {
            const Tensor edge = p["skill"][person] - p["level"][item];
            return sum(softplus(wrong * exp(p["slope"])[item] * edge));
          }};
}

/// Three rounds of Sinkhorn's scaling: reductions along both axes in turn.
inline Workload transport(std::size_t n) {
  const Tensor targets = uniform(2, {n});
  return {{{"x", uniform(1, {n, 1})}}, [=](const Params& p) {
            const Tensor closeness = -4 * square(p["x"] - targets);
            Tensor columns = 0 * targets;
            for (int round = 0; round < 3; ++round) {
              const Tensor rows = -logsumexp(closeness + columns, 1);
              columns = -logsumexp(closeness + expand_dims(rows, 1), 0);
            }
            return mean(columns);
          }};
}

/// The loss of t-SNE for n points in the plane.
inline Workload embedding(std::size_t n) {
  const Tensor affinity = (1 + uniform(2, {n, n})) / static_cast<double>(n * n);
  return {{{"y", uniform(1, {n, 2})}}, [=](const Params& p) {
            const Tensor squares = sum(square(expand_dims(p["y"], 1) - p["y"]), 2);
            return sum(affinity * log1p(squares)) + log(sum(1 / (1 + squares)));
          }};
}

/// The residual of a nonlinear heat equation on an n x n grid: a five-point stencil.
inline Workload heat(std::size_t n) {
  return {{{"u", uniform(1, {n, n})}}, [=](const Params& p) {
            const auto at = [&](std::size_t row, std::size_t column) {
              return view(p["u"], xt::range(row, row + n - 2), xt::range(column, column + n - 2));
            };
            const Tensor around = at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2);
            return sum(square(around - 4 * at(1, 1) + 0.1 * exp(at(1, 1))));
          }};
}

/// With tied weights, from 45 features to 13 and back.
inline Workload autoencoder(std::size_t n) {
  const Tensor X = uniform(3, {n, 45});
  return {{{"W", 0.3 * uniform(1, {45, 13})}, {"b", 0.1 * uniform(2, {13})}}, [=](const Params& p) {
            const Tensor code = sigmoid(matmul(X, p["W"]) + p["b"]);
            return mean(square(matmul(code, transpose(p["W"])) - X));
          }};
}

/// Minus the Sharpe ratio of n assets: a quadratic form.
inline Workload portfolio(std::size_t n) {
  const Tensor covariance = 1.5 + uniform(2, {n, n});
  const Tensor returns = uniform(3, {n});
  return {{{"logits", uniform(1, {n})}}, [=](const Params& p) {
            const Tensor shares = switchback::softmax(p["logits"], 0);
            return -sum(shares * returns) / sqrt(sum(shares * matmul(covariance, shares)));
          }};
}

/// A power law with a decay, fitted by absolute errors.
inline Workload decay(std::size_t n) {
  const Tensor t = 2 + uniform(1, {n});
  const Tensor y = uniform(2, {n});
  return {{{"scale", 0.7}, {"power", -1.3}, {"rate", 0.4}}, [=](const Params& p) {
            return sum(abs(p["scale"] * pow(t, p["power"]) * exp(-p["rate"] * t) - y));
          }};
}

inline constexpr std::array further_families{Family{"filter", filter, 301, 700'001},
                                             Family{"markov", markov, 37, 1201},
                                             Family{"huber", huber, 113, 250'007},
                                             Family{"answers", answers, 433, 600'011},
                                             Family{"transport", transport, 19, 613},
                                             Family{"embedding", embedding, 41, 1103},
                                             Family{"heat", heat, 27, 907},
                                             Family{"autoencoder", autoencoder, 59, 40'009},
                                             Family{"portfolio", portfolio, 47, 2003},
                                             Family{"decay", decay, 251, 350'003}};

}  // namespace benchmarks
