// An IDX file is two zero bytes, a type code, the rank, a 32-bit extent for each axis, and then the
// elements in row-major order. All numbers are big-endian.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <switchback/data/idx.hpp>
#include <switchback/error.hpp>

#include "data/binary_array.hpp"

namespace switchback {
namespace data {
namespace {

struct TypeCode {
  char code;
  char kind;
  std::size_t bytes;
};

constexpr auto type_codes = std::to_array<TypeCode>({{0x08, 'u', 1},
                                                     {0x09, 'i', 1},
                                                     {0x0B, 'i', 2},
                                                     {0x0C, 'i', 4},
                                                     {0x0D, 'f', 4},
                                                     {0x0E, 'f', 8}});

std::size_t read_extent(InputFile& file) {
  std::size_t extent = 0;
  for (const unsigned char byte : take_header_bytes(file, 4)) {
    extent = extent << 8U | byte;
  }
  return extent;
}

}  // namespace

bool starts_like_idx(std::string_view bytes) {
  return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 &&
         std::ranges::contains(type_codes, bytes[2], &TypeCode::code);
}

Tensor read_idx(InputFile& file, std::optional<DType> dtype) {
  const std::string magic = take_header_bytes(file, 4);
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(magic[i]); };
  if (!starts_like_idx(magic)) {
    throw Error(fmt::format(
        "is not an IDX file: it starts with the bytes {:02x} {:02x} {:02x}, not with 00 00 and a "
        "type code (08, 09 or 0b to 0e). If it is a zip or tar archive, or was gzipped twice, "
        "unpack it.",
        byte(0), byte(1), byte(2)));
  }
  const TypeCode& type = *std::ranges::find(type_codes, magic[2], &TypeCode::code);
  ArrayHeader header{type.kind, type.bytes, std::endian::big, {}};
  while (header.shape.size() < byte(3)) {
    header.shape.push_back(byte(3) > max_rank ? 0 : read_extent(file));
  }
  return read_array(file, header, dtype);
}

}  // namespace data

Tensor read_idx(const std::filesystem::path& path, std::optional<DType> dtype) {
  try {
    data::InputFile file(path);
    return data::read_idx(file, dtype);
  } catch (const Error& error) {
    throw Error(fmt::format("read_idx: {} {}", data::name_of(path), error.what()));
  }
}

}  // namespace switchback
