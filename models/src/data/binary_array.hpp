// What IDX and .npy share: a header, and then numbers of one type.
#pragma once

#include <bit>
#include <optional>
#include <switchback/tape/tensor.hpp>

#include "data/input_file.hpp"

namespace switchback::data {

struct ArrayHeader {
  char kind;          ///< NumPy's letter: f for floating, i for signed, u for unsigned, b for bool
  std::size_t bytes;  ///< of one element
  std::endian order;
  Shape shape;
};

/// The next `count` bytes of a header, which it uses up.
std::string take_header_bytes(InputFile& file, std::size_t count);

/// Reads the rest of the file.
Tensor read_array(InputFile& file, const ArrayHeader& header, std::optional<DType> wanted);

bool starts_like_idx(std::string_view bytes);
bool starts_like_npy(std::string_view bytes);
Tensor read_idx(InputFile& file, std::optional<DType> dtype);
Tensor read_npy(InputFile& file, std::optional<DType> dtype);

/// Throws if an array of this shape would pass the limit.
void require_room(const Shape& shape, DType dtype);

}  // namespace switchback::data
