// Options whose value is one of several names.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <switchback/formula/text.hpp>

#include "command.hpp"

namespace cli {

template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

template <class Choices>
std::vector<std::string_view> names_of(const Choices& choices) {
  std::vector<std::string_view> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) {
    names.push_back(choice.name);
  }
  return names;
}

/// Letter case, hyphens and underscores do not matter: L-BFGS is lbfgs.
inline std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char character : name) {
    if (character != '-' && character != '_') {
      plain += static_cast<char>(std::tolower(character));
    }
  }
  return plain;
}

template <class Choices>
auto choose(const Choices& choices, std::string_view option, const std::string& typed) {
  for (const auto& choice : choices) {
    if (plain_name(choice.name) == plain_name(typed)) {
      return choice.value;
    }
  }
  const std::vector<std::string_view> names = names_of(choices);
  const auto nearest = switchback::nearest_name(typed, names);
  throw po::error(fmt::format("--{} cannot be '{}'.{} Its names are {}.", option, typed,
                              nearest ? fmt::format(" Did you mean '{}'?", *nearest) : "",
                              fmt::join(names, ", ")));
}

}  // namespace cli
