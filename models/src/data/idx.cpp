// An IDX file is two zero bytes, a type code, the rank, a 32-bit extent for each axis, and then the
// elements in row-major order. All numbers are big-endian.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <switchback/data/idx.hpp>
#include <switchback/error.hpp>
#include <switchback/format.hpp>
#include <vector>

#include "data/gzip_file.hpp"

namespace switchback {

namespace {

using data::GzipFile;
using Magic = std::array<unsigned char, 4>;

constexpr std::size_t chunk_elements = std::size_t{1} << 18;
constexpr double gibibyte = 1 << 30;

template <class T>
T from_big_endian(const unsigned char* bytes) {
  std::array<unsigned char, sizeof(T)> native{};
  if constexpr (std::endian::native == std::endian::little) {
    std::reverse_copy(bytes, bytes + sizeof(T), native.begin());
  } else {
    std::copy_n(bytes, sizeof(T), native.begin());
  }
  return std::bit_cast<T>(native);
}

template <std::size_t Size>
std::array<unsigned char, Size> read_header_bytes(GzipFile& file) {
  std::array<unsigned char, Size> bytes{};
  if (file.read(bytes) < Size) {
    throw Error("ends before its IDX header does. Download or copy it again.");
  }
  return bytes;
}

[[noreturn]] void throw_not_idx(const Magic& magic) {
  throw Error(
      fmt::format("is not an IDX file: it starts with the bytes {:02x} {:02x} {:02x}, not with 00 "
                  "00 and a type code (08, 09 or 0b to 0e). If it is a zip or tar archive, or was "
                  "gzipped twice, unpack it.",
                  magic[0], magic[1], magic[2]));
}

Shape read_shape(GzipFile& file, std::size_t rank) {
  if (rank > max_rank) {
    throw Error(fmt::format("claims {} axes, but a tensor has at most {}.", rank, max_rank));
  }
  Shape shape;
  while (shape.size() < rank) {
    shape.push_back(from_big_endian<std::uint32_t>(read_header_bytes<4>(file).data()));
  }
  return shape;
}

[[noreturn]] void throw_cut_short(const Shape& shape) {
  throw Error(fmt::format(
      "is cut short: it is too small for the shape {} in its header. Download or copy it again.",
      shape));
}

/// Refuses a shape before any memory is set aside for it.
void require_room(const GzipFile& file, const Shape& shape, std::size_t stored_bytes, DType dtype) {
  double count = 1;  // cannot wrap around, as an integer could
  for (const std::size_t extent : shape) {
    count = extent == 0 ? 0 : count * static_cast<double>(extent);
  }
  const double bytes = count * static_cast<double>(element_bytes(dtype));
  if (bytes > max_idx_bytes) {
    throw Error(
        fmt::format("claims the shape {}, which takes {:.4g} GiB as {}; the limit is {} GiB. If "
                    "the header is right, split the file or ask for a smaller type.",
                    shape, bytes / gibibyte, dtype, max_idx_bytes / gibibyte));
  }
  if (count * static_cast<double>(stored_bytes) > file.most_bytes()) {
    throw_cut_short(shape);
  }
}

template <class Stored, class T>
void read_elements(GzipFile& file, const Shape& shape, std::span<T> elements) {
  std::vector<unsigned char> buffer(std::min(elements.size(), chunk_elements) * sizeof(Stored));
  while (!elements.empty()) {
    const auto chunk = elements.first(std::min(elements.size(), chunk_elements));
    const auto bytes = std::span(buffer).first(chunk.size() * sizeof(Stored));
    if (file.read(bytes) < bytes.size()) {
      throw_cut_short(shape);
    }
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): type 09 is signed bytes
      chunk[i] = static_cast<T>(from_big_endian<Stored>(&bytes[i * sizeof(Stored)]));
    }
    elements = elements.subspan(chunk.size());
  }
}

/// Reading to the end also makes zlib verify its checksum.
void require_end(GzipFile& file, const Shape& shape) {
  std::array<unsigned char, 1> extra{};
  if (file.read(extra) > 0) {
    throw Error(
        fmt::format("goes on after the elements of the shape {} in its header. Correct the header "
                    "if data was appended, or download or copy it again.",
                    shape));
  }
}

template <class Stored>
Tensor read_array(GzipFile& file, std::size_t rank, std::optional<DType> wanted) {
  constexpr DType natural = dtype_of<ElementFor<Stored>>;
  const DType dtype = wanted.value_or(natural);
  if (is_floating(natural) && !is_floating(dtype)) {
    throw Error(
        fmt::format("holds {} numbers, which {} would cut. Read them as they are and use cast if "
                    "that is meant.",
                    natural, dtype));
  }
  const Shape shape = read_shape(file, rank);
  require_room(file, shape, sizeof(Stored), dtype);
  Tensor tensor = with_element_type(dtype, [&]<class T>(T) {
    return Tensor::generate<T>(
        shape, [&](std::span<T> elements) { read_elements<Stored>(file, shape, elements); });
  });
  require_end(file, shape);
  return tensor;
}

Tensor read_file(GzipFile& file, std::optional<DType> dtype) {
  const Magic magic = read_header_bytes<4>(file);
  const auto [first, second, type_code, rank] = magic;
  if (first != 0 || second != 0) {
    throw_not_idx(magic);
  }
  switch (type_code) {
    case 0x08:
      return read_array<std::uint8_t>(file, rank, dtype);
    case 0x09:
      return read_array<std::int8_t>(file, rank, dtype);
    case 0x0B:
      return read_array<std::int16_t>(file, rank, dtype);
    case 0x0C:
      return read_array<std::int32_t>(file, rank, dtype);
    case 0x0D:
      return read_array<float>(file, rank, dtype);
    case 0x0E:
      return read_array<double>(file, rank, dtype);
    default:
      throw_not_idx(magic);
  }
}

}  // namespace

Tensor read_idx(const std::filesystem::path& path, std::optional<DType> dtype) {
  try {
    GzipFile file(path);
    return read_file(file, dtype);
  } catch (const Error& error) {
    throw Error(fmt::format("read_idx: '{}' {}", path.string(), error.what()));
  }
}

}  // namespace switchback
