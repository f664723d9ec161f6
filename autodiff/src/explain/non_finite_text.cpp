#include <fmt/format.h>

#include <cmath>
#include <switchback/explain/non_finite.hpp>

namespace switchback {
namespace {

std::string headline(const NonFinite& found) {
  const std::string value = std::isnan(found.value) ? "NaN" : fmt::format("{}", found.value);
  if (found.op.empty()) {
    return fmt::format("the objective returned {}, which no recorded operation made", value);
  }
  switch (found.source) {
    case NonFinite::Source::input:
      return fmt::format("input {} of {} already held {}", found.operand + 1, found.op, value);
    case NonFinite::Source::forward:
      return fmt::format("{} made {} in the forward pass", found.op, value);
    default:
      return fmt::format("the derivative of {} by input {} made {} in the backward pass", found.op,
                         found.operand + 1, value);
  }
}

std::string contents(const Tensor& value) {
  constexpr std::size_t most_shown = 12;
  if (value.dimension() > 1 || value.size() > most_shown) {
    return fmt::format("a tensor of shape {}", value.shape());
  }
  return value.dimension() == 0 ? fmt::format("{}", value.item()) : to_string(value);
}

}  // namespace

std::string to_string(const NonFinite& found) {
  std::string text = headline(found);
  if (!found.element.empty()) {
    text += fmt::format(", at element {}", found.element);
  }
  if (!found.label.empty()) {
    text += fmt::format(", in \"{}\"", found.label);
  }
  for (std::size_t k = 0; const auto& [label, value] : found.inputs) {
    const std::string name = label.empty() ? "" : fmt::format(" (\"{}\")", label);
    text += fmt::format("\n  input {}{} = {}", ++k, name, contents(value));
  }
  return text;
}

}  // namespace switchback
