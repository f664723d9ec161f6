#include "models/design.hpp"

#include <switchback/autodiff.hpp>

#include "data/binary_array.hpp"
#include "text/words.hpp"

namespace switchback::models {
namespace {

void write_indicators(const Column& feature, double code, std::span<double> cells) {
  const auto count = static_cast<double>(feature.categories.size());
  if (code < 0 || code >= count || (code != std::floor(code) && !std::isnan(code))) {
    throw Error(fmt::format("the feature {} is {}, but its categories count from 0 to {}.",
                            text::quoted(feature.name), code, count - 1));
  }
  std::ranges::fill(cells, std::isnan(code) ? code : 0);
  if (code >= 1) {
    cells[static_cast<std::size_t>(code) - 1] = 1;
  }
}

std::size_t width_of(const Column& feature) {
  return feature.is_text() ? feature.categories.size() - 1 : 1;
}

}  // namespace

Tensor encoded(const Schema& schema, const Tensor& X) {
  if (std::ranges::none_of(schema.features, &Column::is_text)) {
    return X;
  }
  Shape shape{X.shape()[0], 0};
  for (const Column& feature : schema.features) {
    shape[1] += width_of(feature);
  }
  try {
    data::require_room(shape, DType::float64);
  } catch (const Error& error) {
    throw Error(fmt::format("with a column for each category, the data {}", error.what()));
  }
  return Tensor::generate<double>(shape, [&](std::span<double> cells) {
    for (std::size_t j = 0; const double value : X.elements<double>()) {
      const Column& feature = schema.features[j++ % schema.features.size()];
      if (feature.is_text()) {
        write_indicators(feature, value, cells.first(width_of(feature)));
      } else {
        cells[0] = value;
      }
      cells = cells.subspan(width_of(feature));
    }
  });
}

std::vector<std::string> encoded_names(const Schema& schema) {
  std::vector<std::string> names;
  for (const Column& feature : schema.features) {
    if (!feature.is_text()) {
      names.push_back(feature.name == "intercept" ? "intercept (column)" : feature.name);
    }
    for (std::size_t k = 1; k < feature.categories.size(); ++k) {
      names.push_back(fmt::format("{}={}", feature.name, feature.categories[k]));
    }
  }
  return names;
}

Design::Design(const Dataset& data, Scaling scaling)
    : features_(encoded(data.schema, data.X)),
      centre_(zeros({width()})),
      centre_left_(centre_),
      inverse_scale_(ones({width()})),
      shares_(data.weights ? *data.weights / mean(*data.weights) : ones({rows()})),
      is_weighted_(data.weights.has_value()) {
  if (scaling == Scaling::none) {
    return;
  }
  centre_ = centre_left_ = computed(matmul(shares_, features_) / rows());
  const Tensor deviations =
      norm(expand_dims(sqrt(shares_), 1) * (features_ - centre_), 0) / std::sqrt(rows());
  constexpr double rounding_of_mean = 1e-13;
  inverse_scale_ = computed(where(deviations > rounding_of_mean * abs(centre_), 1 / deviations, 0));
  require_moderate("a feature", where(inverse_scale_ == 0, 0, deviations));
  constexpr double harmless_offset = 30;
  if (scaling == Scaling::exact || any(abs(centre_) * inverse_scale_ > harmless_offset)) {
    features_ = computed(features_ - centre_);
    centre_left_ = zeros({width()});
  }
}

Tensor Design::computed(Tensor tensor) {
  static_cast<void>(tensor.elements<double>());
  return tensor;
}

Tensor Design::mean_of(const Tensor& terms, const std::optional<Tensor>& some) const {
  return is_weighted_ ? mean(terms * cast(some ? shares_[*some] : shares_, terms.dtype()))
                      : mean(terms);
}

Tensor Design::standardized(std::size_t first, std::size_t end, std::size_t step) const {
  return (view(features_, xt::range(first, end, step)) - centre_left_) * inverse_scale_;
}

Coefficients Design::shifted(const Coefficients& of_z, const Tensor& centre) const {
  const Tensor weights = of_z.weights * along_rows(inverse_scale_, of_z.weights);
  return {weights, of_z.intercept - matmul(centre, weights)};
}

Tensor Design::scores(const Coefficients& of_z, const std::optional<Tensor>& some) const {
  const auto [weights, intercept] = shifted(of_z, centre_left_);
  return matmul(some ? features_[*some] : features_, weights) + intercept;
}

Coefficients Design::on_data_scale(const Coefficients& of_z) const {
  return shifted(of_z, centre_);
}

void require_moderate(std::string_view what, const Tensor& spreads) {
  constexpr double limit = 1e70;
  if (const Tensor fits = spreads == 0 || (spreads > 1 / limit && spreads < limit); !all(fits)) {
    throw Error(
        fmt::format("{} varies by about {}, but models take 1e-70 to 1e70. Change its units.", what,
                    flatten(spreads)[argmin(fits)]));
  }
}

Tensor along_rows(const Tensor& vector, const Tensor& like) {
  return like.dimension() == 2 ? expand_dims(vector, 1) : vector;
}

}  // namespace switchback::models
