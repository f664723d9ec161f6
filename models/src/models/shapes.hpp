#pragma once

#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/format.hpp>

namespace switchback::models {

/// Throws unless the two have one shape, or one is a single number.
inline void require_alike(std::string_view name, const Shape& a, const Shape& b) {
  if (a != b && !a.empty() && !b.empty()) {
    throw Error(
        fmt::format("{}: the shapes {} and {} differ, and broadcasting would pair the wrong "
                    "elements. Reshape one to match.",
                    name, a, b));
  }
}

}  // namespace switchback::models
