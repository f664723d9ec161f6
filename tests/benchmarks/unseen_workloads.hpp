// Ten objectives that were written after the engine was last tuned.
#pragma once

#include "workloads.hpp"

namespace benchmarks {

/// Ordered logit with seven grades.
inline Workload ordinal(std::size_t n) {
  const Tensor features = uniform(3, {n, 9});
  const Tensor grade = indices(4, n, 7);
  const Tensor above = indices(4, n, 7) + 1;
  return {{{"w", 0.3 * uniform(1, {9})}, {"gaps", uniform(2, {8})}}, [=](const Params& p) {
            const Tensor cuts = cumsum(exp(p["gaps"]), 0) - 4;
            const Tensor z = matmul(features, p["w"]);
            return -mean(log(sigmoid(cuts[above] - z) - sigmoid(cuts[grade] - z)));
          }};
}

/// A network of radial basis functions.
inline Workload radial(std::size_t n) {
  const Tensor points = uniform(3, {n, 1, 4});
  const Tensor y = uniform(4, {n});
  return {{{"centres", uniform(1, {23, 4})}, {"w", uniform(2, {23})}}, [=](const Params& p) {
            return mean(square(matmul(exp(-sum(square(points - p["centres"]), 2)), p["w"]) - y));
          }};
}

/// Softened Lennard-Jones energy over a list of neighbours.
inline Workload neighbours(std::size_t n) {
  const Tensor first = indices(2, n, 4999);
  const Tensor second = indices(3, n, 4999);
  return {{{"x", uniform(1, {4999, 3})}}, [=](const Params& p) {
            const Tensor inverse = 1 / (sum(square(p["x"][first] - p["x"][second]), 1) + 0.5);
            const Tensor sixth = inverse * inverse * inverse;
            return sum(sixth * (sixth - 2));
          }};
}

/// Euler steps of driven, damped pendulums.
inline Workload pendulums(std::size_t n) {
  const Tensor pushes = uniform(3, {n, 11});
  return {{{"angle", uniform(1, {11})}, {"weight", 2 + uniform(2, {11})}}, [=](const Params& p) {
            Tensor angle = p["angle"];
            for (std::size_t t = 0; t < n; ++t) {
              angle = angle + 0.002 * (pushes[t] - p["weight"] * sin(angle));
            }
            return sum(square(angle));
          }};
}

/// Counts as a product of two positive matrices.
inline Workload topics(std::size_t n) {
  const Tensor counts = 1 + uniform(3, {n, 211});
  return {{{"A", uniform(1, {n, 7})}, {"B", uniform(2, {7, 211})}}, [=](const Params& p) {
            const Tensor rate = matmul(exp(p["A"]), exp(p["B"]));
            return sum(rate - counts * log(rate));
          }};
}

/// Stochastic volatility, with a hidden value for each day.
inline Workload volatility(std::size_t n) {
  const Tensor returns = uniform(2, {n});
  return {{{"h", uniform(1, {n})}, {"memory", 0.9}, {"log_scale", -0.5}}, [=](const Params& p) {
            const Tensor& h = p["h"];
            const Tensor shocks =
                view(h, xt::range(1, n)) - p["memory"] * view(h, xt::range(0, n - 1));
            return sum(h + square(returns) * exp(-h)) + sum(square(shocks * exp(-p["log_scale"])));
          }};
}

/// A contrastive loss between two sets of directions.
inline Workload contrast(std::size_t n) {
  const Tensor keys = uniform(2, {19, n});
  return {{{"queries", uniform(1, {n, 19})}}, [=](const Params& p) {
            const Tensor lengths = sqrt(sum(square(p["queries"]), 1));
            const Tensor logits = matmul(p["queries"] / expand_dims(lengths, 1), keys);
            return mean(logsumexp(logits, 1) - diagonal(logits));
          }};
}

/// A narrow network with three residual layers.
inline Workload layers(std::size_t n) {
  const Tensor inputs = uniform(2, {n, 37});
  return {{{"W", 0.2 * uniform(1, {3, 37, 37})}}, [=](const Params& p) {
            Tensor h = inputs;
            for (int layer = 0; layer < 3; ++layer) {
              h = h + tanh(matmul(h, p["W"][layer]));
            }
            return mean(square(h));
          }};
}

/// The upper decile as a polynomial, by Horner's rule.
inline Workload decile(std::size_t n) {
  const Tensor t = uniform(2, {n});
  const Tensor y = uniform(3, {n});
  return {{{"c", uniform(1, {6})}}, [=](const Params& p) {
            Tensor curve = p["c"][0];
            for (int power = 1; power < 6; ++power) {
              curve = curve * t + p["c"][power];
            }
            const Tensor error = y - curve;
            return mean(where(error > 0, 0.9 * error, -0.1 * error));
          }};
}

/// A multivariate t distribution, by a root of its precision.
inline Workload student(std::size_t n) {
  const Tensor points = uniform(3, {n, 13});
  return {{{"root", uniform(1, {13, 13})}, {"centre", uniform(2, {13})}}, [=](const Params& p) {
            const Tensor z = matmul(points - p["centre"], p["root"]);
            return 9 * mean(log1p(sum(square(z), 1) / 5)) - sum(log(abs(diagonal(p["root"]))));
          }};
}

inline constexpr std::array unseen_families{Family{"ordinal", ordinal, 283, 300'007},
                                            Family{"radial", radial, 67, 50'021},
                                            Family{"neighbours", neighbours, 379, 400'009},
                                            Family{"pendulums", pendulums, 31, 1499},
                                            Family{"topics", topics, 13, 3001},
                                            Family{"volatility", volatility, 263, 500'009},
                                            Family{"contrast", contrast, 43, 1009},
                                            Family{"layers", layers, 21, 10'007},
                                            Family{"decile", decile, 347, 700'001},
                                            Family{"student", student, 89, 200'003}};

}  // namespace benchmarks
