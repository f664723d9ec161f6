#pragma once

#include <filesystem>
#include <optional>
#include <switchback/data/limits.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The array in a NumPy .npy file, gzipped or plain.
///
/// Without a `dtype`, integers become int64, and bools and floating-point numbers keep their type.
Tensor read_npy(const std::filesystem::path& path, std::optional<DType> dtype = std::nullopt);

}  // namespace switchback
