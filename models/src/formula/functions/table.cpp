#include "formula/functions/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <switchback/formula/text.hpp>

#include "formula/syntax/source.hpp"

namespace switchback::language {
namespace {

struct Synonym {
  std::string_view theirs;
  std::string_view ours;
};

/// Names that mean the same everywhere.
constexpr auto accepted_synonyms = std::to_array<Synonym>({
    {"ln", "log"},
    {"arcsin", "asin"},
    {"arccos", "acos"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"arcsinh", "asinh"},
    {"arccosh", "acosh"},
    {"arctanh", "atanh"},
    {"fabs", "abs"},
    {"power", "pow"},
});

/// Names whose meaning varies between languages, or that take more than one call here.
constexpr auto suggested_synonyms = std::to_array<Synonym>({
    {"std", "stddev(x)"},
    {"sd", "stddev(x)"},
    {"var", "variance(x)"},
    {"avg", "mean(x)"},
    {"average", "mean(x)"},
    {"product", "prod(x)"},
    {"mod", "fmod(a, b)"},
    {"sgn", "sign(x)"},
    {"lg", "log10(x)"},
    {"expit", "sigmoid(x)"},
    {"logistic", "sigmoid(x)"},
    {"inv_logit", "sigmoid(x)"},
    {"clamp", "clip(x, low, high)"},
    {"if", "where(condition, a, b)"},
    {"ifelse", "where(condition, a, b)"},
    {"gammaln", "lgamma(x)"},
    {"loggamma", "lgamma(x)"},
    {"factorial", "tgamma(n+1)"},
    {"gamma", "tgamma(x)"},
    {"beta", "exp(lbeta(a, b))"},
    {"pnorm", "normal_cdf(x)"},
    {"sec", "1/cos(x)"},
    {"csc", "1/sin(x)"},
    {"cot", "1/tan(x)"},
    {"sech", "1/cosh(x)"},
    {"csch", "1/sinh(x)"},
    {"coth", "1/tanh(x)"},
    {"inverse", "inv(a)"},
    {"eigh", "eigvalsh(a) or eigenvectors(a)"},
    {"svd", "singular_values(a)"},
    {"slogdet", "logdet(a)"},
    {"len", "size(x)"},
    {"length", "size(x)"},
});

const Synonym* find_synonym(std::span<const Synonym> synonyms, std::string_view name) {
  const auto found = std::ranges::find(synonyms, name, &Synonym::theirs);
  return found == synonyms.end() ? nullptr : &*found;
}

std::vector<Function> make_table() {
  std::vector<Function> table =
      join({elementwise_functions(), array_functions(), linalg_functions(), density_functions()});
  std::ranges::sort(table, {}, &Function::name);
  return table;
}

std::optional<std::string_view> nearest_function(std::string_view name) {
  std::vector<std::string_view> known;
  std::ranges::transform(all_functions(), std::back_inserter(known), &Function::name);
  std::ranges::transform(accepted_synonyms, std::back_inserter(known), &Synonym::theirs);
  return nearest_name(name, known);
}

}  // namespace

std::vector<Function> join(std::initializer_list<std::vector<Function>> families) {
  std::vector<Function> all;
  for (const std::vector<Function>& family : families) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

std::span<const Function> all_functions() {
  static const std::vector<Function> table = make_table();
  return table;
}

const Function* find_function(std::string_view name) {
  if (const Synonym* synonym = find_synonym(accepted_synonyms, name)) {
    name = synonym->ours;
  }
  const std::span<const Function> table = all_functions();
  const auto found = std::ranges::lower_bound(table, name, {}, &Function::name);
  return found != table.end() && found->name() == name ? &*found : nullptr;
}

std::string why_no_function(std::string_view name) {
  const std::string missing = fmt::format("there is no function '{}'.", shown(name));
  if (const Synonym* synonym = find_synonym(suggested_synonyms, name)) {
    return fmt::format("{} Did you mean {}?", missing, synonym->ours);
  }
  for (const std::string_view suffix : {"_lpdf", "_lpmf"}) {
    if (const Function* density = find_function(std::string(name).append(suffix))) {
      return fmt::format("{} Did you mean its log density, {}?", missing, density->signature());
    }
  }
  const std::optional<std::string_view> nearest = nearest_function(name);
  // A short name is more often a variable than a slip, unless only its case is wrong.
  if (nearest && (name.size() > 2 || nearest->size() == name.size())) {
    return fmt::format("{} Did you mean '{}'?", missing, *nearest);
  }
  return fmt::format("{0} To multiply, write {1}*(...), and to index, {1}[...].", missing,
                     shown(name));
}

}  // namespace switchback::language
