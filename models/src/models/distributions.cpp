// Maximum-likelihood fits of the densities. Each starts from the sample's moments, which are the
// answer itself wherever that has a closed form.
#include <fmt/ranges.h>

#include <ranges>
#include <switchback/models.hpp>

#include "models/classes.hpp"
#include "models/scores.hpp"
#include "models/training.hpp"
#include "text/words.hpp"

namespace switchback {
namespace models {
namespace {

struct Sample {
  Tensor y;       ///< a vector, or a matrix for a multivariate density
  Tensor shares;  ///< that sum to 1
  double trials;

  [[nodiscard]] double mean_of(const Tensor& terms) const { return sum(shares * terms).item(); }
  [[nodiscard]] double mean() const { return mean_of(y); }
  [[nodiscard]] double variance() const { return mean_of(square(y - mean())); }

  [[nodiscard]] double median() const {
    const Tensor order = argsort(y);
    return y[order][argmax(cumsum(shares[order]) >= 0.5)].item();
  }

  /// The median of the distances from the median, or their mean if that is 0.
  [[nodiscard]] double spread() const {
    const Sample distances{abs(y - median()), shares, 0};
    return distances.median() > 0 ? distances.median() : distances.mean();
  }
};

/// A search cannot start on the edge of a constraint.
double inside(double probability) {
  return probability <= 0 ? 0.01 : probability >= 1 ? 0.99 : probability;
}

Tensor are_counts(const Sample& s) {
  return s.y >= 0 && s.y == floor(s.y);
}

Tensor are_finite(const Sample& s) {
  return isfinite(s.y);
}

Tensor are_positive(const Sample& s) {
  return s.y > 0;
}

Params normal_start(const Sample& s) {
  return {{"mu", s.mean()}, {"sigma", std::sqrt(s.variance()), positive}};
}

Params categorical_start(const Sample& s) {
  const auto count = static_cast<std::size_t>(std::max(s.trials, amax(s.y).item() + 1));
  const Tensor shares = scatter_add(zeros({count}), cast<std::int64_t>(s.y), s.shares);
  const Tensor lifted = where(shares > 0, shares, 0.01 / static_cast<double>(count));
  return {{"p", lifted / sum(lifted), simplex}};
}

Params multi_normal_start(const Sample& s) {
  const Tensor mu = matmul(s.shares, s.y);
  const Tensor covariance = matmul(transpose(s.y - mu) * s.shares, s.y - mu);
  return {{"mu", mu}, {"covariance", (covariance + transpose(covariance)) / 2, positive_definite}};
}

struct Family {
  std::string_view name;
  std::string_view support;
  Tensor (*is_supported)(const Sample&);
  Tensor (*log_density)(const Tensor& y, const Params& p);
  Params (*start)(const Sample&);
  bool needs_spread = true;
  Errors errors = Errors::hessian;
};

using Y = const Tensor&;
using P = const Params&;
using S = const Sample&;

const auto families = std::to_array<Family>({
    {"bernoulli", "0 or 1", [](S s) { return s.y == 0 || s.y == 1; },
     [](Y y, P p) { return bernoulli_lpmf(y, p["p"]); },
     [](S s) { return Params{{"p", inside(s.mean()), interval(0, 1)}}; }, false},
    {"beta", "between 0 and 1", [](S s) { return s.y > 0 && s.y < 1; },
     [](Y y, P p) { return beta_lpdf(y, p["alpha"], p["beta"]); },
     [](S s) {
       const double size = s.mean() * (1 - s.mean()) / s.variance() - 1;
       return Params{{"alpha", s.mean() * size, positive},
                     {"beta", (1 - s.mean()) * size, positive}};
     }},
    {"binomial", "a count up to the number of trials, which must be given",
     [](S s) {
       return are_counts(s) && s.y <= s.trials &&
              Tensor(s.trials >= 1 && s.trials == std::floor(s.trials));
     },
     [](Y y, P p) { return binomial_lpmf(y, detach(p["trials"]), p["p"]); },
     [](S s) {
       return Params{{"p", inside(s.mean() / s.trials), interval(0, 1)},
                     {"trials", s.trials, fixed}};
     },
     false},
    {"categorical", "text, or a count below 1000",
     [](S s) { return are_counts(s) && s.y < max_categories; },
     [](Y y, P p) { return categorical_lpmf(y, p["p"]); }, categorical_start, false},
    {"cauchy", "finite", are_finite, [](Y y, P p) { return cauchy_lpdf(y, p["mu"], p["sigma"]); },
     [](S s) { return Params{{"mu", s.median()}, {"sigma", s.spread(), positive}}; }},
    {"exponential", "at least 0, and not always 0",
     [](S s) { return s.y >= 0 && Tensor(s.mean() > 0); },
     [](Y y, P p) { return exponential_lpdf(y, p["rate"]); },
     [](S s) { return Params{{"rate", 1 / s.mean(), positive}}; }, false},
    {"gamma", "above 0", are_positive,
     [](Y y, P p) { return gamma_lpdf(y, p["shape"], p["rate"]); },
     [](S s) {
       const double rate = s.mean() / s.variance();
       return Params{{"shape", s.mean() * rate, positive}, {"rate", rate, positive}};
     }},
    {"gaussian", "finite", are_finite, [](Y y, P p) { return normal_lpdf(y, p["mu"], p["sigma"]); },
     normal_start},
    {"laplace", "finite", are_finite, [](Y y, P p) { return laplace_lpdf(y, p["mu"], p["sigma"]); },
     [](S s) {
       return Params{{"mu", s.median()}, {"sigma", s.mean_of(abs(s.y - s.median())), positive}};
     },
     true, Errors::scores},
    {"lognormal", "above 0", are_positive,
     [](Y y, P p) { return lognormal_lpdf(y, p["mu"], p["sigma"]); },
     [](S s) { return normal_start({log(s.y), s.shares, 0}); }},
    {"multi-normal", "finite", are_finite,
     [](Y y, P p) { return multi_normal_lpdf(y, p["mu"], p["covariance"]); }, multi_normal_start},
    {"neg-binomial", "a count", are_counts,
     [](Y y, P p) { return neg_binomial_2_lpmf(y, p["mu"], p["phi"]); },
     [](S s) {
       const double excess = std::max(s.variance() - s.mean(), 0.01 * s.mean());
       return Params{{"mu", s.mean(), positive}, {"phi", s.mean() * s.mean() / excess, positive}};
     }},
    {"poisson", "a count", are_counts, [](Y y, P p) { return poisson_lpmf(y, p["rate"]); },
     [](S s) { return Params{{"rate", s.mean() > 0 ? s.mean() : 0.01, positive}}; }, false},
    {"student-t", "finite", are_finite,
     [](Y y, P p) { return student_t_lpdf(y, p["nu"], p["mu"], p["sigma"]); },
     [](S s) {
       return Params{
           {"nu", 5.0, positive}, {"mu", s.median()}, {"sigma", 1.4 * s.spread(), positive}};
     }},
});

const Family& family_named(std::string_view name) {
  const auto* found =
      std::ranges::find(families, text::loose_name(name == "normal" ? "gaussian" : name),
                        [](const Family& family) { return text::loose_name(family.name); });
  if (found == families.end()) {
    throw Error(fmt::format("there is no distribution {}. Their names are {}.", text::quoted(name),
                            fmt::join(Distribution::names(), ", ")));
  }
  return *found;
}

bool is_multivariate(const Family& family) {
  return family.start == multi_normal_start;
}

void require_support(const Family& family, const Sample& sample, const Schema& schema) {
  const auto text = std::ranges::find_if(schema.features, &Column::is_text);
  if (text != schema.features.end() && family.name != "bernoulli" && family.name != "categorical") {
    throw Error(fmt::format("{} needs numbers, but {} holds text. Choose another column.",
                            family.name, text::quoted(text->name)));
  }
  if (const Tensor fits = family.is_supported(sample); !all(fits)) {
    throw Error(
        fmt::format("{} needs each value to be {}, but one is {}. Choose another distribution.",
                    family.name, family.support, flatten(sample.y)[argmin(fits)]));
  }
  if (family.needs_spread &&
      (sample.y.size() == 0 || static_cast<bool>(any(amin(sample.y, 0) == amax(sample.y, 0))))) {
    throw Error(fmt::format(
        "{} needs values that differ, or else its likelihood has no maximum. Give more data.",
        family.name));
  }
}

}  // namespace

Tensor density_scores(const ModelParts& model, const Tensor& X) {
  const Family& family = family_named(model.setting);
  return family.log_density(is_multivariate(family) ? X : squeeze(X, 1), model.parameters);
}

}  // namespace models

std::vector<std::string_view> Distribution::names() {
  return {std::from_range, models::families | std::views::transform(&models::Family::name)};
}

ModelFit fit(const Distribution& kind, const Dataset& data, const FitOptions& options) {
  using namespace models;
  const Family& family = family_named(kind.name);
  Schema schema = data.schema;
  if (!is_multivariate(family)) {
    schema.features = {schema.target};
  }
  const Tensor weights = data.weights.value_or(ones({data.rows()}));
  const double trials = family.name == "binomial"
                            ? kind.trials
                            : static_cast<double>(schema.target.categories.size());
  const Sample sample{is_multivariate(family) ? data.X : data.y, weights / sum(weights), trials};
  require_support(family, sample, schema);

  InferenceOptions settings = inference_options(options, family.name);
  settings.errors = family.errors == Errors::hessian ? settings.errors : family.errors;
  settings.observations = total_weight(data);
  const auto terms = [&](const Params& p) { return -weights * family.log_density(sample.y, p); };
  Inference found = infer(terms, family.start(sample), settings);
  ModelParts parts{"density", std::move(schema), {}, found.estimates, std::string(family.name)};
  ModelFit fitted = make_fit(std::move(found), std::move(parts), data);
  if (data.schema.target.is_text()) {
    fitted.notes.push_back(fmt::format("The categories count from 0 in the order {}.",
                                       text::quoted_list(data.schema.target.categories)));
  }
  return fitted;
}

}  // namespace switchback
