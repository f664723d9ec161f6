// A feature named f has, for each class, the blocks "f mean" and "f variance", or "f rate", or
// "f probabilities" of its "f levels".
#include <switchback/densities/continuous.hpp>
#include <switchback/models/kinds.hpp>
#include <switchback/optim.hpp>

#include "inference/assembly.hpp"
#include "models/classes.hpp"
#include "models/scores.hpp"
#include "models/training.hpp"
#include "text/words.hpp"

namespace switchback {
namespace models {
namespace {

using Numbers = NaiveBayes::Numbers;

/// For each row and class. A level that the model has not seen is as likely in every class.
Tensor log_probability(const Params& p, const std::string& feature, const Tensor& x) {
  const Tensor column = expand_dims(x, 1);
  if (p.contains(feature + " mean")) {
    return normal_lpdf(column, p[feature + " mean"], sqrt(p[feature + " variance"]));
  }
  const Tensor unless_missing = 0 * column;
  if (p.contains(feature + " rate")) {
    return unless_missing +
           where(column > 0, log(p[feature + " rate"]), log1p(-p[feature + " rate"]));
  }
  const Tensor all_levels = detach(p[feature + " levels"]);
  const Tensor levels = positions_among(x, all_levels.elements<double>());
  return unless_missing + where(expand_dims(levels, 1) >= 0,
                                transpose(log(p[feature + " probabilities"]))[levels], 0);
}

Tensor joint_log_probability(const Schema& schema, const Params& p, const Tensor& X) {
  Tensor total = log(p["prior"]) + zeros({X.shape()[0], 1});
  for (std::size_t j = 0; j < schema.features.size(); ++j) {
    total += log_probability(p, schema.features[j].name, view(X, xt::all(), j));
  }
  return total;
}

/// The weighted rows of each class, and what smoothing adds to them.
class Evidence {
 public:
  Evidence(const NaiveBayes& kind, const Dataset& data, const Classes& classes)
      : kind_(kind),
        data_(data),
        members_(classes.indicators * expand_dims(data.weights.value_or(ones({1})), 1)),
        sizes_(sum(members_, 0)) {}

  /// Minus the log probability of the rows, and of the smoothing's pretended ones, for each row.
  [[nodiscard]] Tensor loss(const Params& p) const {
    Tensor total =
        sum(where(members_ > 0, members_ * joint_log_probability(data_.schema, p, data_.X), 0));
    for (std::size_t j = 0; j < data_.schema.features.size(); ++j) {
      const std::string& name = data_.schema.features[j].name;
      if (p.contains(name + " mean")) {
        total -= sum(sizes_ * least_variance(j) / (2 * p[name + " variance"]));
      } else if (p.contains(name + " rate")) {
        total += sum(xlogy(kind_.smoothing, p[name + " rate"] * (1 - p[name + " rate"])));
      } else {
        total += sum(xlogy(kind_.smoothing, p[name + " probabilities"]));
      }
    }
    return -total / sum(sizes_);
  }

  /// The minimum of that loss if `members` are the classes' own rows.
  [[nodiscard]] Params estimates(const Tensor& members) const {
    const Tensor sizes = sum(members, 0);
    Params p{{"prior", sizes / sum(sizes), simplex}};
    for (std::size_t j = 0; j < data_.schema.features.size(); ++j) {
      add_feature(p, j, members, sizes);
    }
    return p;
  }

  [[nodiscard]] const Tensor& members() const { return members_; }

 private:
  [[nodiscard]] Tensor column(std::size_t j) const { return view(data_.X, xt::all(), j); }

  [[nodiscard]] Tensor least_variance(std::size_t j) const {
    const Tensor x = column(j);
    return where(amin(x) == amax(x), 1, kind_.variance_smoothing * variance(x));
  }

  [[nodiscard]] Numbers distribution_of(std::size_t j) const {
    if (data_.schema.features[j].is_text()) {
      return Numbers::categorical;
    }
    if (kind_.numbers != Numbers::automatic) {
      return kind_.numbers;
    }
    return all(column(j) == 0 || column(j) == 1) ? Numbers::bernoulli : Numbers::gaussian;
  }

  void add_feature(Params& p, std::size_t j, const Tensor& members, const Tensor& sizes) const {
    const std::string& name = data_.schema.features[j].name;
    const Tensor x = column(j);
    const Numbers distribution = distribution_of(j);
    if (distribution == Numbers::gaussian) {
      const Tensor means = matmul(x, members) / sizes;
      p.add(name + " mean", means);
      p.add(name + " variance",
            sum(members * square(expand_dims(x, 1) - means), 0) / sizes + least_variance(j),
            positive);
    } else if (distribution == Numbers::bernoulli) {
      const Tensor counts = matmul(cast<double>(x > 0), members) + kind_.smoothing;
      p.add(name + " rate", counts / (sizes + 2 * kind_.smoothing), interval(0, 1));
    } else {
      const std::vector<double> levels = levels_of(name, x);
      const Tensor counts = transpose(scatter_add(zeros({levels.size(), sizes.size()}),
                                                  positions_among(x, levels), members)) +
                            kind_.smoothing;
      p.add(name + " levels", vector_of(levels), fixed);
      p.add(name + " probabilities", counts / sum(counts, 1, keep_dims), simplex);
    }
  }

  static std::vector<double> levels_of(const std::string& name, const Tensor& x) {
    std::vector<double> levels = distinct_values(x);
    if (levels.size() > max_categories) {
      throw Error(
          fmt::format("the feature {} has {} different values; the limit for categories is {}. "
                      "Take it for Gaussian.",
                      text::quoted(name), levels.size(), max_categories));
    }
    return levels;
  }

  const NaiveBayes& kind_;
  const Dataset& data_;
  Tensor members_;  ///< each row's weight, in the column of its class
  Tensor sizes_;
};

/// From a start at which all the classes are alike.
Trained descend(const Evidence& evidence, const Dataset& data, const FitOptions& options) {
  const InferenceOptions settings = inference_options(options, "naive-bayes");
  const auto loss = [&](const Params& p) { return evidence.loss(p); };
  const Params start = evidence.estimates(ones({data.rows(), evidence.members().shape()[1]}));
  return {minimize(loss, start, settings.method.value(), settings.run)};
}

}  // namespace

Tensor bayes_scores(const ModelParts& model, const Tensor& X) {
  return joint_log_probability(model.schema, model.parameters, X);
}

}  // namespace models

ModelFit fit(const NaiveBayes& kind, const Dataset& data, const FitOptions& options) {
  using namespace models;
  static_cast<void>(inference_options(options, "naive-bayes"));
  if (kind.smoothing < 0 || kind.variance_smoothing <= 0 ||
      !std::isfinite(kind.smoothing + kind.variance_smoothing)) {
    throw Error(
        fmt::format("the smoothing is {}, and that of variances {}. Give finite numbers, the first "
                    "from 0 up and the second above 0.",
                    kind.smoothing, kind.variance_smoothing));
  }
  const Classes classes = classes_of(data, "naive-bayes");
  const Evidence evidence(kind, data, classes);
  Trained run;
  if (options.method) {
    run = descend(evidence, data, options);
  } else {
    run.x = evidence.estimates(evidence.members());
    run.value = evidence.loss(run.x).item();
    run.status = std::isfinite(run.value) ? Status::converged : Status::diverged;
    run.reason =
        run.converged() ? "solved in closed form" : "a feature's variance overflows; scale it down";
  }
  ModelFit found = make_fit(inference::begin_inference(run, run.x, options.level),
                            {"naive-bayes", data.schema, classes.values, run.x}, data);
  name_by_classes(found);
  return found;
}

}  // namespace switchback
