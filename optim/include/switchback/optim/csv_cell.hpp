#pragma once

#include <string>
#include <string_view>

namespace switchback::detail {

/// `text` as a cell of a CSV file. An apostrophe goes before what a spreadsheet might compute.
std::string text_cell(std::string_view text);

}  // namespace switchback::detail
