#include "formula/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <switchback/formula/text.hpp>

#include "formula/syntax/parser.hpp"

namespace switchback::language {
namespace {

using Names = std::span<const std::string_view>;

std::string list_names(Names known) {
  constexpr std::size_t most = 10;
  if (known.empty()) {
    return "Give each name one in the point, as in x=1,v=[1,2].";
  }
  std::vector<std::string> listed;
  std::ranges::transform(known.first(std::min(known.size(), most)), std::back_inserter(listed),
                         shown);
  return fmt::format("These have values: {}{}.", fmt::join(listed, ", "),
                     known.size() > most ? fmt::format(" and {} more", known.size() - most) : "");
}

/// For "xy", where x and y are known.
std::optional<std::string> as_product(std::string_view name, Names known) {
  for (const std::string_view left : known) {
    if (name.starts_with(left) && std::ranges::count(known, name.substr(left.size())) > 0) {
      return fmt::format("{}*{}", shown(left), shown(name.substr(left.size())));
    }
  }
  return std::nullopt;
}

std::string advice_on_name(std::string_view name, Names known) {
  if (const auto product = as_product(name, known)) {
    return fmt::format(" Did you mean {}?", *product);
  }
  if (const auto nearest = nearest_name(name, known); nearest && find_function(name) == nullptr) {
    return fmt::format(" Did you mean '{}'?", shown(*nearest));
  }
  return advice_on_builtin(name);
}

[[noreturn]] void refuse_unbound(const Program& program, std::size_t position, const Params& point,
                                 const Params& data) {
  std::vector<std::string_view> known;
  for (const Params* blocks : {&point, &data}) {
    for (const auto& block : *blocks) {
      known.emplace_back(block.name);
    }
  }
  const std::string& name = program.expression.names[position];
  program.source.refuse(program.expression.first_uses[position],
                        fmt::format("'{}' has no value.{} {}", shown(name),
                                    advice_on_name(name, known), list_names(known)));
}

/// A value for `pi` that the formula passed over would get a gradient of 0, with no sign of why.
void require_not_constant(const Program& program, const std::string& name) {
  const auto used = program.expression.constants.find(name);
  if (used != program.expression.constants.end()) {
    program.source.refuse(
        used->second, fmt::format("{0} is a constant, but a value has that name too. Rename the "
                                  "value, or write `{0}` in backquotes to mean it.",
                                  name));
  }
}

}  // namespace

std::vector<Datum> bind_names(const Program& program, const Params& point, const Params& data) {
  const Expression& expression = program.expression;
  std::vector<const Tensor*> bound(expression.names.size());
  for (const Params* blocks : {&point, &data}) {
    for (const auto& block : *blocks) {
      const auto found = expression.positions.find(block.name);
      if (found == expression.positions.end()) {
        require_not_constant(program, block.name);
      } else if (std::exchange(bound[found->second], &block.value) != nullptr) {
        program.source.refuse(
            expression.first_uses[found->second],
            fmt::format("'{}' is both in the point and in the data. Rename one of them.",
                        shown(block.name)));
      }
    }
  }
  std::vector<Datum> values;
  values.reserve(bound.size());
  for (const Tensor* value : bound) {
    if (value == nullptr) {
      refuse_unbound(program, values.size(), point, data);
    }
    values.emplace_back(*value);
  }
  return values;
}

std::string advice_on_builtin(std::string_view name) {
  if (const Function* function = find_function(name)) {
    return fmt::format(" To call the function, write {}.", function->signature());
  }
  if (name == "e" || name == "E") {
    return " For a power of Euler's number, write exp(x).";
  }
  if (name == "None") {
    return " To add an axis, write newaxis.";
  }
  const bool is_infinity = name == "infinity" || name == "Infinity";
  const std::vector<std::string_view> constants = constant_names();
  const auto nearest = nearest_name(is_infinity ? "inf" : name, constants);
  return nearest && name.size() > 1 ? fmt::format(" Did you mean '{}'?", *nearest) : "";
}

}  // namespace switchback::language
