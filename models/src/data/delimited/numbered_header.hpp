#pragma once

#include "data/delimited/dialect.hpp"

namespace switchback::data {

/// Throws if the first of these rows of numbers could as well be their header, as years or
/// pandas' column numbers are.
void refuse_numbered_header(std::span<const SampleRow> rows);

}  // namespace switchback::data
