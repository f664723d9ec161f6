#include <fmt/format.h>

#include <array>
#include <switchback/optim/classify.hpp>

namespace switchback {

std::string_view to_string(PointKind kind) {
  constexpr std::array names{"not_stationary", "minimum", "maximum", "saddle", "inconclusive"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(Definiteness definiteness) {
  constexpr std::array names{"positive_definite", "positive_semidefinite",
                             "negative_definite", "negative_semidefinite",
                             "indefinite",        "zero",
                             "undefined"};
  return names.at(static_cast<std::size_t>(definiteness));
}

std::string to_string(const Classification& found) {
  std::string text = fmt::format("{}: {}", found.kind, found.reason);
  if (!found.eigenvalues.empty()) {
    text += fmt::format("\n  Hessian      {}, with condition number {:.4g}\n  eigenvalues  {}",
                        found.definiteness, found.condition_number,
                        Tensor::borrow(found.eigenvalues, {found.eigenvalues.size()}));
  }
  return text;
}

}  // namespace switchback
