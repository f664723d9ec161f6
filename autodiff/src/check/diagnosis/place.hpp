#pragma once

#include <string>

#include "check/diagnosis/evidence.hpp"

namespace switchback::check {

/// Where the wrong slopes lie.
struct Place {
  std::string text;       ///< as in "in x(3)"; empty if there is only one slope
  bool is_block = false;  ///< whether they make up one block, row, column or run, and not the whole
};

/// `is_sample` if only some components were measured.
Place find_place(const Evidence& evidence, bool is_sample);

}  // namespace switchback::check
