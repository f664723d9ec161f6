// Helps with messages about what a person typed.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace switchback {

/// The one of `known` that `typed` most likely misspells, if any is close.
std::optional<std::string_view> nearest_name(std::string_view typed,
                                             std::span<const std::string_view> known);

/// The columns that UTF-8 `text` takes on a terminal.
std::size_t display_width(std::string_view text);

}  // namespace switchback
