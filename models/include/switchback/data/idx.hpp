// IDX, the file format of MNIST and its relatives.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The largest tensor that `read_idx` makes: 16 GiB.
inline constexpr std::size_t max_idx_bytes = std::size_t{16} << 30;

/// The array in an IDX file, gzipped or plain.
///
/// Without a `dtype`, integers become int64 and floating-point numbers keep their type.
Tensor read_idx(const std::filesystem::path& path, std::optional<DType> dtype = std::nullopt);

}  // namespace switchback
