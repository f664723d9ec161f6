// What the readers of data files refuse, before they set memory aside for it.
#pragma once

#include <cstddef>

namespace switchback {

/// The largest tensor that a reader makes: 16 GiB.
inline constexpr std::size_t max_data_bytes = std::size_t{16} << 30;
inline constexpr std::size_t max_table_columns = 1'000'000;
/// Of one row of a text file: 64 MiB.
inline constexpr std::size_t max_row_bytes = std::size_t{64} << 20;

}  // namespace switchback
