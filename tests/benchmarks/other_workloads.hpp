// Objectives of other kinds than those in workloads.hpp, at odd sizes.
#pragma once

#include "workloads.hpp"

namespace benchmarks {

/// Total variation of an n x n image: slices in two dimensions.
inline Workload denoise(std::size_t n) {
  const Tensor noisy = uniform(2, {n, n});
  return {{{"u", uniform(1, {n, n})}}, [=](const Params& p) {
            const Tensor& u = p["u"];
            const Tensor corner = view(u, xt::range(0, n - 1), xt::range(0, n - 1));
            const Tensor down = view(u, xt::range(1, n), xt::range(0, n - 1)) - corner;
            const Tensor across = view(u, xt::range(0, n - 1), xt::range(1, n)) - corner;
            return sum(square(u - noisy)) + sum(sqrt(square(down) + square(across) + 0.01));
          }};
}

/// Counts with an effect for each group: a gather of single numbers.
inline Workload groups(std::size_t n) {
  const Tensor features = uniform(3, {n, 7});
  const Tensor group = indices(4, n, 311);
  const Tensor counts = xt::cast<double>(indices(5, n, 6));
  return {{{"w", 0.2 * uniform(1, {7})}, {"effect", 0.5 * uniform(2, {311})}},
          [=](const Params& p) {
            const Tensor log_rate = matmul(features, p["w"]) + p["effect"][group];
            return sum(exp(log_rate) - counts * log_rate) + sum(square(p["effect"]));
          }};
}

inline Workload attention(std::size_t n) {
  const Tensor X = uniform(4, {n, 27});
  return {{{"Q", 0.2 * uniform(1, {27, 19})},
           {"K", 0.2 * uniform(2, {27, 19})},
           {"V", 0.2 * uniform(3, {27, 19})}},
          [=](const Params& p) {
            const Tensor scores = matmul(matmul(X, p["Q"]), transpose(matmul(X, p["K"])));
            return sum(square(matmul(switchback::softmax(scores, 1), matmul(X, p["V"]))));
          }};
}

/// Cox's partial likelihood, for times in falling order: a running sum.
inline Workload survival(std::size_t n) {
  const Tensor features = uniform(2, {n, 13});
  const Tensor died = xt::where(uniform(3, {n}) < 0, 0.0, 1.0);
  return {{{"w", 0.3 * uniform(1, {13})}}, [=](const Params& p) {
            const Tensor risk = matmul(features, p["w"]);
            return sum(died * (log(cumsum(exp(risk), 0)) - risk));
          }};
}

inline Workload clusters(std::size_t n) {
  const Tensor points = uniform(2, {n, 5});
  return {{{"centres", uniform(1, {11, 5})}}, [=](const Params& p) {
            return sum(amin(sum(square(expand_dims(points, 1) - p["centres"]), 2), 1));
          }};
}

/// A layer with batch normalization: reductions in the middle of the graph.
inline Workload normalized(std::size_t n) {
  const Tensor X = uniform(3, {n, 21});
  const Tensor y = uniform(4, {n});
  return {{{"W", uniform(1, {21, 37})}, {"v", uniform(2, {37})}}, [=](const Params& p) {
            const Tensor z = matmul(X, p["W"]);
            const Tensor centred = z - mean(z, 0);
            const Tensor hidden = tanh(centred / sqrt(mean(square(centred), 0) + 1e-3));
            return mean(square(matmul(hidden, p["v"]) - y));
          }};
}

inline Workload waves(std::size_t n) {
  const Tensor t = 10 * uniform(4, {n, 1});
  const Tensor y = uniform(5, {n});
  return {{{"height", uniform(1, {7})}, {"rate", uniform(2, {7})}, {"phase", uniform(3, {7})}},
          [=](const Params& p) {
            return sum(square(sum(p["height"] * sin(p["rate"] * t + p["phase"]), 1) - y));
          }};
}

/// 3 n springs among n points: gathers of narrow rows.
inline Workload springs(std::size_t n) {
  const Tensor from = indices(2, 3 * n, static_cast<double>(n));
  const Tensor to = indices(3, 3 * n, static_cast<double>(n));
  return {{{"x", uniform(1, {n, 3})}}, [=](const Params& p) {
            return sum(square(sqrt(sum(square(p["x"][from] - p["x"][to]), 1) + 0.01) - 1));
          }};
}

/// How far n matrices of 3 x 3 are from rotations: a batch of tiny products.
inline Workload frames(std::size_t n) {
  const Tensor identity = xt::eye<double>(3);
  return {{{"R", uniform(1, {n, 3, 3})}}, [=](const Params& p) {
            return sum(square(matmul(p["R"], transpose(p["R"], {0, 2, 1})) - identity));
          }};
}

/// Regression on shares: lgamma and its slope.
inline Workload beta(std::size_t n) {
  const Tensor features = uniform(2, {n, 9});
  const Tensor y = 0.5 + 0.49 * uniform(3, {n});
  return {{{"w", 0.4 * uniform(1, {9})}, {"precision", 7.0}}, [=](const Params& p) {
            const Tensor a = p["precision"] * sigmoid(matmul(features, p["w"]));
            const Tensor b = p["precision"] - a;
            return sum(lgamma(a) + lgamma(b) - lgamma(p["precision"]) - a * log(y) - b * log1p(-y));
          }};
}

inline constexpr std::array other_families{
    Family{"denoise", denoise, 23, 701},        Family{"groups", groups, 333, 400'009},
    Family{"attention", attention, 29, 777},    Family{"survival", survival, 171, 300'007},
    Family{"clusters", clusters, 131, 100'003}, Family{"normalized", normalized, 77, 30'011},
    Family{"waves", waves, 157, 200'003},       Family{"springs", springs, 101, 100'003},
    Family{"frames", frames, 53, 150'001},      Family{"beta", beta, 211, 150'001}};

}  // namespace benchmarks
