#include "inference/assembly.hpp"

#include <fmt/format.h>

#include <boost/math/distributions/students_t.hpp>
#include <numbers>
#include <set>
#include <switchback/autodiff.hpp>
#include <switchback/text/text_table.hpp>

#include "text/words.hpp"

namespace switchback::inference {
namespace {

/// Without long double, which takes long to compile.
using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

/// x + reach, by a straight line in the logarithm of the distance to each bound.
Tensor moved(const Tensor& x, const Tensor& reach, double lower, double upper) {
  if (std::isfinite(lower) && std::isfinite(upper)) {
    const double width = upper - lower;
    const Tensor share = (x - lower) / width;
    return lower + width * sigmoid(logit(share) + reach / (width * share * (1 - share)));
  }
  const double bound = std::isfinite(lower) ? lower : upper;
  return std::isfinite(bound) ? bound + (x - bound) * exp(reach / (x - bound)) : x + reach;
}

Tensor end_of_interval(const Tensor& x, const Tensor& reach, Constraint constraint) {
  if (constraint.kind == Constraint::Kind::positive_definite) {
    return where(eye(x.shape(-1)), moved(x, reach, 0, HUGE_VAL), x + reach);
  }
  const bool is_simplex = constraint.kind == Constraint::Kind::simplex;
  return where(
      reach == 0, x,
      moved(x, reach, is_simplex ? 0 : constraint.lower, is_simplex ? 1 : constraint.upper));
}

Tensor p_values_of(const Tensor& x, const Tensor& errors, const Student& distribution) {
  const Tensor ratios = where(errors > 0, abs(cast<double>(x)) / errors, NAN);
  return Tensor::generate<double>(x.shape(), [&](std::span<double> values) {
    std::ranges::transform(ratios.elements<double>(), values.begin(), [&](double ratio) {
      return std::isfinite(ratio) ? 2 * cdf(distribution, -ratio) : Inference::unknown;
    });
  });
}

/// NaN for an element in doubt, and else 1.
Tensor trust_of(const Inference& inference) {
  std::set<std::string_view> doubted;
  for (const Doubt& doubt : inference.doubts) {
    doubted.insert(doubt.names.begin(), doubt.names.end());
  }
  return Tensor::generate<double>({inference.names.size()}, [&](std::span<double> factors) {
    std::ranges::transform(inference.names, factors.begin(), [&](const std::string& name) {
      return doubted.contains(name) ? Inference::unknown : 1;
    });
  });
}

}  // namespace

Inference begin_inference(const Summary& run, Params estimates, double level) {
  if (!(level > 0 && level < 1)) {  // NOLINT(readability-simplify-boolean-expr): or NaN
    throw Error(
        fmt::format("the intervals' level is {}. Give one between 0 and 1, such as 0.95.", level));
  }
  std::vector<Tensor> unknown = estimates.values();
  for (Tensor& block : unknown) {
    block = broadcast(Inference::unknown, block.shape());
  }
  Inference inference{run};
  inference.standard_errors = estimates.with_values(std::move(unknown));
  inference.lower = inference.upper = inference.p_values = inference.standard_errors;
  inference.names = element_names(estimates);
  inference.estimates = std::move(estimates);
  inference.level = level;
  return inference;
}

void add_doubt(Inference& inference, Doubt::Kind kind, const std::vector<bool>& concerned,
               std::string_view reason) {
  Doubt doubt{kind, {}, {}};
  for (std::size_t i = 0; i < concerned.size(); ++i) {
    if (concerned[i]) {
      doubt.names.push_back(inference.names[i]);
    }
  }
  if (!doubt.names.empty()) {
    doubt.text = fmt::format("{}: {}", text::quoted_list(doubt.names), reason);
    inference.doubts.push_back(std::move(doubt));
  }
}

void set_covariance(Inference& inference, const Tensor& covariance, std::optional<double> degrees) {
  const Student distribution(degrees.value_or(HUGE_VAL));
  const double factor = quantile(distribution, (1 + inference.level) / 2);
  const Tensor trust = trust_of(inference);
  inference.covariance = covariance * trust * expand_dims(trust, 1);
  const Tensor all_errors = sqrt(abs(diagonal(inference.covariance)));
  std::size_t first = 0;
  for (const auto& [name, x] : inference.estimates) {
    const Tensor errors = reshape(view(all_errors, xt::range(first, first + x.size())), x.shape());
    const Constraint constraint = inference.estimates.constraint(name);
    inference.standard_errors[name] = errors;
    inference.lower[name] = end_of_interval(x, -factor * errors, constraint);
    inference.upper[name] = end_of_interval(x, factor * errors, constraint);
    inference.p_values[name] = p_values_of(x, errors, distribution);
    first += x.size();
  }
}

void set_likelihood(Inference& inference, double log_likelihood, std::size_t free_parameters,
                    double observations) {
  const auto count = static_cast<double>(free_parameters);
  inference.log_likelihood = log_likelihood;
  inference.free_parameters = free_parameters;
  inference.observations = observations;
  inference.aic = 2 * count - 2 * log_likelihood;
  inference.bic = std::log(observations) * count - 2 * log_likelihood;
}

void set_from_squares(Inference& inference, const SquaresFit& fit) {
  const std::size_t rank = fit.root.shape()[1];
  if (fit.rows <= rank) {
    add_doubt(
        inference, Doubt::Kind::no_spare_rows, std::vector(inference.names.size(), true),
        "the fit goes through every row, which leaves none to measure the noise by. Add rows.");
    set_covariance(inference, covariance_of(fit.root, std::nullopt));
    return;
  }
  const auto rows = static_cast<double>(fit.rows);
  const double degrees = rows - static_cast<double>(rank);
  const double variance = fit.sum_of_squares / degrees;
  inference.residual_deviation = std::sqrt(variance);
  set_covariance(inference, (fit.scores ? 1 : variance) * covariance_of(fit.root, fit.scores),
                 degrees);
  const double per_row = 1 + std::log(2 * std::numbers::pi * fit.sum_of_squares / rows);
  set_likelihood(inference, -rows * per_row / 2, rank, rows);
}

void allow_for_weights(Inference& inference, const std::optional<Tensor>& weights) {
  if (weights) {
    set_likelihood(inference, inference.log_likelihood + sum(log(*weights)).item() / 2,
                   inference.free_parameters, inference.observations);
  }
}

Tensor covariance_of(const Tensor& root, const std::optional<Tensor>& scores) {
  return matmul(scores ? matmul(root, *scores) : root, transpose(root));
}

}  // namespace switchback::inference
