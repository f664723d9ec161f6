// A checkpoint is one flat CBOR map. It starts with "format" and "version", and ends with "crc32",
// four bytes that hold the CRC-32 of all the bytes before them. Vectors are byte strings of
// float64. Both are little-endian.
#pragma once

#include <filesystem>
#include <functional>
#include <switchback/optim/archive.hpp>

namespace switchback::detail {

/// Names the state of a run.
using StateVisitor = std::function<void(Archive&)>;

void save_checkpoint(const std::filesystem::path& path, std::size_t point_size,
                     const StateVisitor& state);

/// Throws if the file is damaged, or holds anything but exactly that state.
void load_checkpoint(const std::filesystem::path& path, std::size_t point_size,
                     const StateVisitor& state);

}  // namespace switchback::detail
