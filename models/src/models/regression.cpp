// The models that predict a number from linear scores.
#include <switchback/autodiff.hpp>
#include <switchback/models/kinds.hpp>
#include <switchback/models/losses.hpp>

#include "models/classes.hpp"
#include "models/linear/errors.hpp"
#include "text/words.hpp"

namespace switchback {
namespace {

using namespace models;

Tensor mean_target(const Dataset& data) {
  return data.weights ? sum(*data.weights * data.y) / sum(*data.weights) : mean(data.y);
}

Tensor poisson_loss(const Tensor& scores, const Tensor& counts) {
  return exp(scores) - counts * scores + lgamma(counts + 1);
}

}  // namespace

ModelFit fit(const Linear& /*kind*/, const Dataset& data, const FitOptions& options) {
  require_numeric_target(data, "linear");
  require_moderate("the target", norm(data.y - data.y[0]) / std::sqrt(data.rows()));
  const LinearTask task{.kind = "linear",
                        .loss = squared_loss,
                        .targets = data.y,
                        .first_intercept = mean_target(data)};
  return fit_squares({task, data, options});
}

ModelFit fit(const Poisson& /*kind*/, const Dataset& data, const FitOptions& options) {
  require_numeric_target(data, "poisson");
  if (amin(data.y) < 0 || amax(data.y) == 0) {
    throw Error(
        fmt::format("poisson needs counts that are not negative and not all 0, but {} runs from {} "
                    "to {}. Choose another model.",
                    text::quoted(data.schema.target.name), amin(data.y), amax(data.y)));
  }
  const double usual = mean_target(data).item();
  const LinearTask task{.kind = "poisson",
                        .loss = poisson_loss,
                        .targets = data.y,
                        .first_intercept = std::log(usual),
                        .curvature = usual};
  return fit_likelihood({task, data, options});
}

}  // namespace switchback
