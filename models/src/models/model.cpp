#include <switchback/autodiff.hpp>
#include <switchback/models/model.hpp>

#include "models/classes.hpp"
#include "models/scores.hpp"
#include "text/words.hpp"

namespace switchback {
namespace {

using namespace models;

/// How scores become predictions.
enum class Link : std::uint8_t { identity, exponential, margin, probabilities, either };

struct Kind {
  std::string_view name;
  Tensor (*scores)(const ModelParts&, const Tensor&);
  Link link;
};

constexpr auto kinds = std::to_array<Kind>({
    {"linear", network_scores, Link::identity},
    {"logistic", network_scores, Link::probabilities},
    {"softmax", network_scores, Link::probabilities},
    {"poisson", network_scores, Link::exponential},
    {"svm", network_scores, Link::margin},
    {"perceptron", network_scores, Link::margin},
    {"adaline", network_scores, Link::margin},
    {"mlp", network_scores, Link::either},
    {"naive-bayes", bayes_scores, Link::probabilities},
    {"density", density_scores, Link::identity},
    {"curve", curve_scores, Link::identity},
});

Kind kind_of(const ModelParts& parts) {
  const auto* found = std::ranges::find(kinds, parts.kind, &Kind::name);
  if (found == kinds.end()) {
    throw Error(fmt::format("there is no kind of model named {}.", text::quoted(parts.kind)));
  }
  Kind kind = *found;
  if (kind.link == Link::either) {
    kind.link = parts.classes.empty() ? Link::identity : Link::probabilities;
  }
  return kind;
}

/// One score for two classes is that of the second against a first of 0.
Tensor for_each_class(const Tensor& scores) {
  return scores.dimension() == 1 ? stack({zeros_like(scores), scores}, 1) : scores;
}

}  // namespace

Model::Model(ModelParts parts) : parts_(std::move(parts)) {
  const Link link = kind_of(parts_).link;
  const bool classifies = link == Link::margin || link == Link::probabilities;
  const Tensor none = scores(zeros({0, schema().features.size()}));
  const Shape found = classifies ? for_each_class(none).shape() : none.shape();
  if (classifies != is_classifier() ||
      found != (classifies ? Shape{0, classes().size()} : Shape{0})) {
    throw Error(
        fmt::format("the model's parameters do not suit its {} classes.", classes().size()));
  }
  if (std::ranges::adjacent_find(classes(), std::greater_equal()) != classes().end()) {
    throw Error("the model's classes are not in ascending order.");
  }
  for (const double value : classes()) {
    static_cast<void>(label(value));
  }
}

bool Model::has_probabilities() const {
  return kind_of(parts_).link == Link::probabilities;
}

Tensor Model::scores(const Tensor& X) const {
  if (X.dimension() != 2 || X.shape()[1] != schema().features.size()) {
    throw Error(fmt::format("the features have the shape {}, but the model takes a matrix with {}.",
                            X.shape(), text::counted(schema().features.size(), "column")));
  }
  return kind_of(parts_).scores(parts_, cast<double>(X));
}

Tensor Model::predict(const Tensor& X) const {
  if (!is_classifier()) {
    return kind_of(parts_).link == Link::exponential ? exp(scores(X)) : scores(X);
  }
  const Tensor all = for_each_class(scores(X));
  return where(amax(all, 1) > -HUGE_VAL, vector_of(classes())[argmax(all, 1)], NAN);
}

Tensor Model::probabilities(const Tensor& X) const {
  if (!has_probabilities()) {
    throw Error(
        fmt::format("this {} model gives no probabilities. Those of logistic, softmax, naive-bayes "
                    "and mlp classifiers do.",
                    parts_.kind));
  }
  return softmax(for_each_class(scores(X)));
}

std::string Model::label(double prediction) const {
  const std::vector<std::string>& names = schema().target.categories;
  if (std::isnan(prediction)) {
    return "";
  }
  if (names.empty() || !is_classifier()) {
    return fmt::format("{}", prediction);
  }
  if (prediction < 0 || prediction >= static_cast<double>(names.size())) {
    throw Error(fmt::format("{} is not one of the model's classes.", prediction));
  }
  return names[static_cast<std::size_t>(prediction)];
}

}  // namespace switchback
