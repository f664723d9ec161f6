#include "storage/fields.hpp"

#include <fmt/format.h>

#include <switchback/error.hpp>

namespace switchback::detail {

void Fields::put(const std::string& name, Json value) {
  if (!entries_.emplace(name, std::move(value)).second) {
    throw Error(
        fmt::format("a checkpoint cannot hold '{}' twice. Give each member its own name.", name));
  }
}

Fields::Json Fields::take(const std::string& name, Json::value_t type) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    refuse_as_foreign(fmt::format("it has no '{}'", name));
  }
  if (found->type() != type) {
    refuse_as_damaged(fmt::format("'{}' is of the wrong type", name));
  }
  Json value = std::move(*found);
  entries_.erase(found);
  return value;
}

void Fields::refuse_as_damaged(std::string_view cause) const {
  throw Error(
      fmt::format("the checkpoint {} cannot be read: {}. Restore it from a copy, or choose "
                  "another path to start afresh.",
                  file_, cause));
}

void Fields::refuse_as_foreign(std::string_view cause) const {
  throw Error(
      fmt::format("the checkpoint {} is of another run: {}. Resume it as it was set up, or "
                  "choose another path to start afresh.",
                  file_, cause));
}

}  // namespace switchback::detail
