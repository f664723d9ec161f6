// Objectives as a user would first write them, each at any size n.
#pragma once

#include <functional>
#include <string_view>
#include <switchback/switchback.hpp>

#include "timing.hpp"

namespace benchmarks {

using switchback::Params;
using switchback::Tensor;

struct Workload {
  Params start;
  std::function<Tensor(const Params&)> objective;
};

inline Tensor one_hot_rows(std::uint64_t stream, std::size_t count, std::size_t classes) {
  const Tensor labels = indices(stream, count, static_cast<double>(classes));
  return (expand_dims(labels, 1) == xt::arange<std::int64_t>(static_cast<std::int64_t>(classes)))
      .array();
}

inline Workload rosenbrock(std::size_t n) {
  return {{{"x", uniform(1, {n})}}, [n](const Params& p) {
            const Tensor head = view(p["x"], xt::range(0, n - 1));
            const Tensor tail = view(p["x"], xt::range(1, n));
            return sum(100 * square(tail - square(head)) + square(1 - head));
          }};
}

inline Workload logistic(std::size_t n) {
  const Tensor features = uniform(2, {n, 50});
  const Tensor y = xt::where(uniform(3, {n}) < 0, -1.0, 1.0);
  return {{{"w", 0.1 * uniform(1, {50})}}, [=](const Params& p) {
            return mean(softplus(-y * matmul(features, p["w"]))) + 1e-3 * sum(square(p["w"]));
          }};
}

inline Workload softmax(std::size_t n) {
  const Tensor features = uniform(3, {n, 100});
  const Tensor classes = one_hot_rows(4, n, 10);
  return {{{"W", 0.1 * uniform(1, {100, 10})}, {"b", 0.1 * uniform(2, {10})}},
          [=](const Params& p) {
            const Tensor z = matmul(features, p["W"]) + p["b"];
            return mean(logsumexp(z, 1) - sum(z * classes, 1));
          }};
}

inline Workload peaks(std::size_t n) {
  const Tensor t = uniform(4, {n});
  const Tensor y = uniform(5, {n});
  return {
      {{"height", uniform(1, {5})}, {"centre", uniform(2, {5})}, {"log_width", uniform(3, {5})}},
      [=](const Params& p) {
        const Tensor z = (expand_dims(t, 1) - p["centre"]) * exp(-p["log_width"]);
        return sum(log1p(square(sum(p["height"] * exp(-0.5 * square(z)), 1) - y)));
      }};
}

inline Workload pairwise(std::size_t n) {
  return {{{"x", uniform(1, {n, 3})}}, [](const Params& p) {
            const Tensor difference = expand_dims(p["x"], 1) - expand_dims(p["x"], 0);
            return sum(1 / sqrt(sum(square(difference), 2) + 0.01));
          }};
}

inline Workload mixture(std::size_t n) {
  const Tensor points = uniform(4, {n, 8});
  return {{{"logit", uniform(1, {16})},
           {"mean", uniform(2, {16, 8})},
           {"log_scale", 0.3 * uniform(3, {16, 8})}},
          [=](const Params& p) {
            const Tensor z = (expand_dims(points, 1) - p["mean"]) * exp(-p["log_scale"]);
            const Tensor each = p["logit"] - sum(p["log_scale"], 1) - 0.5 * sum(square(z), 2);
            return logsumexp(p["logit"], 0) - mean(logsumexp(each, 1));
          }};
}

inline Workload factorise(std::size_t n) {
  const Tensor user = indices(3, n, 1000);
  const Tensor item = indices(4, n, 2000);
  const Tensor rating = uniform(5, {n});
  return {{{"U", uniform(1, {1000, 16})}, {"V", uniform(2, {2000, 16})}}, [=](const Params& p) {
            return mean(square(sum(p["U"][user] * p["V"][item], 1) - rating));
          }};
}

inline Workload recurrence(std::size_t n) {
  const Tensor inputs = uniform(3, {n, 16});
  return {{{"W", 0.3 * uniform(1, {16, 16})}, {"b", 0.1 * uniform(2, {16})}}, [=](const Params& p) {
            const Tensor& weights = p["W"];
            const Tensor& bias = p["b"];
            Tensor h = bias;
            for (std::size_t i = 0; i < n; ++i) {
              h = tanh(matmul(weights, h) + bias + inputs[i]);
            }
            return sum(square(h));
          }};
}

inline Workload mlp(std::size_t n) {
  const auto weights = [](std::uint64_t stream, const switchback::Shape& shape) -> Tensor {
    return xt::cast<float>(0.05 * uniform(stream, shape));
  };
  const Tensor images = xt::cast<float>(uniform(5, {n, 784}));
  const Tensor classes = one_hot_rows(6, n, 10).array<float>();
  return {{{"W1", weights(1, {784, 256})},
           {"b1", weights(2, {256})},
           {"W2", weights(3, {256, 10})},
           {"b2", weights(4, {10})}},
          [=](const Params& p) {
            const Tensor z = matmul(relu(matmul(images, p["W1"]) + p["b1"]), p["W2"]) + p["b2"];
            return mean(logsumexp(z, 1) - sum(z * classes, 1));
          }};
}

inline Workload gp(std::size_t n) {
  const Tensor t = uniform(1, {n});
  const Tensor y = uniform(2, {n});
  const Tensor identity = xt::eye<double>(n);
  return {{{"scale", 0.0}, {"length", -1.0}, {"noise", -2.0}}, [=](const Params& p) {
            const Tensor z = (expand_dims(t, 1) - expand_dims(t, 0)) / exp(p["length"]);
            const Tensor factor =
                cholesky(exp(p["scale"]) * exp(-0.5 * square(z)) + exp(p["noise"]) * identity);
            const Tensor whitened = solve_triangular(factor, y, switchback::Triangle::lower);
            return 0.5 * sum(square(whitened)) + sum(log(diagonal(factor)));
          }};
}

struct Family {
  std::string_view name;
  Workload (*make)(std::size_t);
  std::size_t small;
  std::size_t large;
};

inline constexpr std::array families{Family{"rosenbrock", rosenbrock, 100, 1'000'000},
                                     Family{"logistic", logistic, 200, 200'000},
                                     Family{"softmax", softmax, 100, 50'000},
                                     Family{"peaks", peaks, 200, 500'000},
                                     Family{"pairwise", pairwise, 30, 1500},
                                     Family{"mixture", mixture, 100, 50'000},
                                     Family{"factorise", factorise, 1000, 500'000},
                                     Family{"recurrence", recurrence, 20, 2000},
                                     Family{"mlp", mlp, 128, 2048},
                                     Family{"gp", gp, 30, 600}};

}  // namespace benchmarks
