#include <fmt/format.h>

#include <switchback/inference/infer.hpp>
#include <switchback/optim.hpp>
#include <switchback/text/text_table.hpp>

#include "inference/neighbourhood.hpp"
#include "inference/unfinished.hpp"

namespace switchback {
namespace inference {
namespace {

constexpr std::string_view confounded =
    "the data cannot settle these on their own, since other values fit as well. Fix or remove one.";

void require_inferable(const Params& start, const InferenceOptions& options) {
  if (const std::size_t size = elements_of(start).size(); size > max_inferred) {
    throw Error(
        fmt::format("there are {} parameters, and standard errors take at most {}. Use minimize.",
                    size, max_inferred));
  }
  if (!options.run.penalty.l1.empty() || !options.run.penalty.l2.empty()) {
    throw Error("standard errors do not hold under a penalty. Leave it out, or use minimize.");
  }
}

void add_likelihood_errors(Inference& inference, Neighbourhood& around,
                           const InferenceOptions& options) {
  const auto information = [&] {
    return options.errors == Errors::scores ? gram_of(around.slopes(true)) : around.curvature();
  };
  Tensor H = information();
  if (around.hold_at_bounds(diagonal(H), inference)) {
    H = information();
  }
  const std::vector all(inference.names.size(), true);
  if (!switchback::all(isfinite(H))) {
    add_doubt(
        inference, Doubt::Kind::not_at_peak, all,
        "the curvature here is not finite, so there are no standard errors. Look for a pole.");
    return;
  }
  constexpr double rounding = 1e-12;
  Whitening found = whiten_balanced(H, rounding);
  if (options.errors != Errors::scores && found.least_eigenvalue < 1e-5) {
    around.polish(H);
    found = whiten_balanced(around.curvature(),
                            std::max(rounding, 1e-14 * static_cast<double>(H.shape()[0])));
  }
  const Tensor map = around.directions().matrix();
  const bool is_saddle = found.least_eigenvalue < -1e-4;
  add_doubt(inference, is_saddle ? Doubt::Kind::not_at_peak : Doubt::Kind::not_identified,
            found.moves(map, 1e-4),
            is_saddle ? "the likelihood has no peak along these here. Start elsewhere."
                      : std::string(confounded) +
                            " If the likelihood has kinks, ask for errors from the scores.");
  std::optional<Tensor> scores;
  if (options.errors == Errors::sandwich) {
    scores = gram_of(around.slopes(true), found.basis);
  }
  set_covariance(inference, covariance_of(matmul(map, found.basis), scores));
  inference.free_parameters = found.rank();
}

void add_squares_errors(Inference& inference, Neighbourhood& around, Errors errors) {
  const Tensor residuals = flatten(around.values());
  Tensor J = around.slopes(false);
  const Tensor mean_square = maximum(mean(square(residuals)), std::numeric_limits<double>::min());
  if (around.hold_at_bounds(sum(square(J), 0) / mean_square, inference)) {
    J = around.slopes(false);
  }
  // The columns' sizes may be so far apart that their squares do not fit.
  const Tensor lengths = norm(J, 0);
  const Tensor units = where(lengths > 0, lengths, 1);
  J = J / units;
  const Whitening found = whiten_columns([&](const auto& basis) { return gram_of(J, basis); });
  const Tensor map = around.directions().matrix() / units;
  add_doubt(inference, Doubt::Kind::not_identified, found.moves(map, 1e-6), confounded);
  SquaresFit fit{inference.value, residuals.size(), matmul(map, found.basis)};
  if (errors == Errors::sandwich) {
    fit.scores = gram_of(expand_dims(residuals, 1) * J, found.basis);
  }
  set_from_squares(inference, fit);
}

Inference begin_from(const Result<Params>& found, const Params& start, double level) {
  Params estimates = start.with_values(found.x.values());
  return begin_inference(found, std::move(estimates), level);
}

}  // namespace
}  // namespace inference

Inference infer(const ArrayFunction& negative_log_likelihood, const Params& start,
                const InferenceOptions& options) {
  using namespace inference;
  require_inferable(start, options);
  const Shape terms = negative_log_likelihood(start).shape();
  const bool has_terms = !terms.empty() && terms[0] > 1;
  if (options.errors != Errors::hessian && !has_terms) {
    throw Error(
        "infer: these errors need a term for each observation. Return the terms, not their sum.");
  }
  const ArrayFunction total = [&](const Params& p) { return sum(negative_log_likelihood(p)); };
  Inference result = begin_from(
      minimize(total, start, options.method.value_or(LBFGS{}), options.run), start, options.level);
  if (!result.converged()) {
    return unfinished(std::move(result), total, start);
  }
  Neighbourhood around(negative_log_likelihood, result.estimates, start, options.run.bounds);
  const std::size_t all_free = around.directions().size();
  add_likelihood_errors(result, around, options);
  const std::size_t held = all_free - around.directions().size();
  set_likelihood(result, -result.value, result.free_parameters + held,
                 options.observations.value_or(has_terms ? static_cast<double>(terms[0])
                                                         : Inference::unknown));
  return result;
}

Inference infer_least_squares(const ArrayFunction& residuals, const Params& start,
                              const InferenceOptions& options) {
  return infer_least_squares(residuals, start, {}, options);
}

Inference infer_least_squares(const ArrayFunction& residuals, const Params& start,
                              const detail::AnyLoss& loss, const InferenceOptions& options) {
  using namespace inference;
  require_inferable(start, options);
  if (options.errors == Errors::scores) {
    throw Error("least squares has errors from the Hessian or the sandwich. Ask for one of those.");
  }
  const ArrayFunction terms = [&](const Params& p) {
    const Tensor squares = square(flatten(residuals(p)));
    return loss ? loss(squares) : squares;
  };
  const ArrayFunction total = [&](const Params& p) { return sum(terms(p)); };
  Inference result = begin_from(
      options.method ? minimize(total, start, *options.method, options.run)
                     // NOLINTNEXTLINE(cppcoreguidelines-slicing): the residuals are not kept
                     : Result<Params>(least_squares(residuals, start, loss, options.run)),
      start, options.level);
  if (!result.converged()) {
    return unfinished(std::move(result), total, start);
  }
  Neighbourhood around(loss ? terms : residuals, result.estimates, start, options.run.bounds);
  if (loss) {
    add_likelihood_errors(result, around, {.errors = Errors::sandwich});
  } else {
    add_squares_errors(result, around, options.errors);
  }
  return result;
}

}  // namespace switchback
