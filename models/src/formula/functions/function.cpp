#include "formula/functions/function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/formula/text.hpp>

#include "formula/syntax/source.hpp"

namespace switchback::language {

Function::Function(std::string_view signature, Body body, Form form)
    : signature_(signature), body_(body), form_(form) {
  std::string_view rest = signature.substr(name().size() + 1);
  while (!rest.empty()) {
    const std::string_view written = rest.substr(0, rest.find_first_of(",)"));
    const std::size_t equals = written.find('=');
    parameters_.push_back(written.substr(0, equals));
    required_ += equals == std::string_view::npos ? 1 : 0;
    rest.remove_prefix(std::min(rest.size(), written.size() + std::string_view(", ").size()));
  }
}

bool Function::takes(std::size_t count) const {
  if (form_ == Form::text_first) {
    return count >= 2;
  }
  return count >= required_ && count <= parameters_.size();
}

std::string Function::why_not(std::size_t count) const {
  std::string wanted = fmt::format("{} argument{}", required_, required_ == 1 ? "" : "s");
  if (form_ == Form::text_first) {
    wanted = "at least 2 arguments";
  } else if (!options().empty()) {
    wanted = fmt::format("{} to {} arguments", required_, parameters_.size());
  }
  return fmt::format("{} takes {}, not {}: {}.", name(), wanted, count, signature_);
}

std::optional<std::size_t> Function::find_option(std::string_view name) const {
  const auto found = std::ranges::find(options(), name);
  if (found == options().end()) {
    return std::nullopt;
  }
  return required_ + static_cast<std::size_t>(found - options().begin());
}

std::string Function::why_no_option(std::string_view name) const {
  const std::optional<std::string_view> nearest = nearest_name(name, options());
  return fmt::format("{} has no optional argument '{}'. {}", signature_, shown(name),
                     nearest ? fmt::format("Did you mean '{}'?", *nearest)
                             : "To compare, write ==. Other arguments go without names.");
}

}  // namespace switchback::language
