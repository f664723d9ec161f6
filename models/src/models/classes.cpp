#include "models/classes.hpp"

#include <map>
#include <set>
#include <switchback/autodiff.hpp>

#include "text/words.hpp"

namespace switchback::models {
namespace {

constexpr std::size_t few_classes = 20;

}  // namespace

std::vector<double> distinct_values(const Tensor& values) {
  return {std::from_range, std::set<double>(std::from_range, values.elements<double>())};
}

Tensor positions_among(const Tensor& values, std::span<const double> levels) {
  std::map<double, std::int64_t> positions;
  for (const double level : levels) {
    positions.emplace(level, std::ssize(positions));
  }
  return Tensor::generate<std::int64_t>(values.shape(), [&](std::span<std::int64_t> all) {
    std::ranges::transform(values.elements<double>(), all.begin(), [&](double value) {
      const auto found = std::isnan(value) ? positions.end() : positions.find(value);
      return found == positions.end() ? -1 : found->second;
    });
  });
}

Tensor vector_of(std::span<const double> values) {
  return Tensor::generate<double>({values.size()},
                                  [&](auto all) { std::ranges::copy(values, all.begin()); });
}

Tensor Classes::signs() const {
  return 2 * (values.size() == 2 ? view(indicators, xt::all(), 1) : indicators) - 1;
}

bool looks_like_classes(const Dataset& data) {
  return data.schema.target.is_text() || (static_cast<bool>(all(data.y == floor(data.y))) &&
                                          distinct_values(data.y).size() <= few_classes);
}

Classes classes_of(const Dataset& data, std::string_view model) {
  std::vector<double> values = distinct_values(data.y);
  const std::string name = text::quoted(data.schema.target.name);
  if (values.size() < 2) {
    throw Error(
        fmt::format("{} needs two classes or more, but {} is the same in all the rows that are "
                    "used. Choose another target.",
                    model, name));
  }
  const bool are_whole = static_cast<bool>(all(data.y == floor(data.y)));
  const bool are_few =
      values.size() <= few_classes || (are_whole && 2 * values.size() <= data.rows());
  if (values.size() > max_categories || (!are_few && !data.schema.target.is_text())) {
    throw Error(
        fmt::format("{} tells classes apart, but {} has {} different numbers. To predict a number, "
                    "use linear, poisson or mlp.",
                    model, name, values.size()));
  }
  const Tensor indicators = cast<double>(expand_dims(data.y, 1) == vector_of(values));
  return {std::move(values), indicators};
}

void require_numeric_target(const Dataset& data, std::string_view model) {
  if (data.schema.target.is_text()) {
    throw Error(fmt::format(
        "{} needs numbers, but {} holds text such as {}. For classes, use logistic or softmax.",
        model, text::quoted(data.schema.target.name),
        text::quoted(data.schema.target.categories[0])));
  }
}

}  // namespace switchback::models
