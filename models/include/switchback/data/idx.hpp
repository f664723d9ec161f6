// IDX, the file format of MNIST and its relatives.
#pragma once

#include <filesystem>
#include <optional>
#include <switchback/data/limits.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The array in an IDX file, gzipped or plain.
///
/// Without a `dtype`, integers become int64 and floating-point numbers keep their type.
Tensor read_idx(const std::filesystem::path& path, std::optional<DType> dtype = std::nullopt);

}  // namespace switchback
