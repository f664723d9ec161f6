#include "data/binary_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <switchback/data/limits.hpp>
#include <switchback/error.hpp>
#include <switchback/format.hpp>
#include <utility>

namespace switchback::data {
namespace {

constexpr std::size_t chunk_elements = std::size_t{1} << 17U;
constexpr double gibibyte = 1 << 30;

/// It cannot wrap around, as an integer could.
double count_of(const Shape& shape) {
  double count = 1;
  for (const std::size_t extent : shape) {
    count = extent == 0 ? 0 : count * static_cast<double>(extent);
  }
  return count;
}

[[noreturn]] void throw_cut_short(const Shape& shape) {
  throw Error(fmt::format(
      "is cut short: it is too small for the shape {} in its header. Download or copy it again.",
      shape));
}

template <class Stored, class T>
T converted(const char* bytes, std::endian order) {
  std::array<char, sizeof(Stored)> native{};
  std::memcpy(native.data(), bytes, sizeof(Stored));
  if (order != std::endian::native) {
    std::ranges::reverse(native);
  }
  const auto value = std::bit_cast<Stored>(native);
  if constexpr (std::same_as<Stored, std::uint64_t> && std::same_as<T, std::int64_t>) {
    if (!std::in_range<T>(value)) {
      throw Error(fmt::format("holds {}, which int64 cannot. Ask for float64.", value));
    }
  }
  return static_cast<T>(value);  // NOLINT(bugprone-signed-char-misuse): signed bytes are numbers
}

template <class Stored, class T>
void read_elements(InputFile& file, const ArrayHeader& header, std::span<T> elements) {
  while (!elements.empty()) {
    const auto chunk = elements.first(std::min(elements.size(), chunk_elements));
    const std::size_t size = chunk.size() * sizeof(Stored);
    const std::string_view bytes = file.ahead(size);
    if (bytes.size() < size) {
      throw_cut_short(header.shape);
    }
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      chunk[i] = converted<Stored, T>(&bytes[i * sizeof(Stored)], header.order);
    }
    file.skip(size);
    elements = elements.subspan(chunk.size());
  }
}

/// Reading to the end also makes zlib verify its checksum.
void require_end(InputFile& file, const Shape& shape) {
  if (!file.ahead(1).empty()) {
    throw Error(
        fmt::format("goes on after the elements of the shape {} in its header. Correct the header "
                    "if data was appended, or download or copy it again.",
                    shape));
  }
}

template <class Stored>
Tensor read_as(InputFile& file, const ArrayHeader& header, std::optional<DType> wanted) {
  const DType natural = header.kind == 'b' ? DType::boolean : dtype_of<ElementFor<Stored>>;
  const DType dtype = wanted.value_or(natural);
  if (is_floating(natural) && !is_floating(dtype)) {
    throw Error(
        fmt::format("holds {} numbers, which {} would cut. Read them as they are and use cast if "
                    "that is meant.",
                    natural, dtype));
  }
  require_room(header.shape, dtype);
  if (count_of(header.shape) * sizeof(Stored) > file.most_bytes()) {
    throw_cut_short(header.shape);
  }
  Tensor tensor = with_element_type(dtype, [&]<class T>(T) {
    return Tensor::generate<T>(header.shape,
                               [&](std::span<T> all) { read_elements<Stored>(file, header, all); });
  });
  require_end(file, header.shape);
  return tensor;
}

struct StoredType {
  char kind;
  std::size_t bytes;
  Tensor (*read)(InputFile&, const ArrayHeader&, std::optional<DType>);
};

constexpr auto stored_types = std::to_array<StoredType>({
    {'f', 4, read_as<float>},
    {'f', 8, read_as<double>},
    {'i', 1, read_as<std::int8_t>},
    {'i', 2, read_as<std::int16_t>},
    {'i', 4, read_as<std::int32_t>},
    {'i', 8, read_as<std::int64_t>},
    {'u', 1, read_as<std::uint8_t>},
    {'u', 2, read_as<std::uint16_t>},
    {'u', 4, read_as<std::uint32_t>},
    {'u', 8, read_as<std::uint64_t>},
    {'b', 1, read_as<std::uint8_t>},
});

}  // namespace

void require_room(const Shape& shape, DType dtype) {
  const double bytes = count_of(shape) * static_cast<double>(element_bytes(dtype));
  if (bytes > max_data_bytes) {
    throw Error(
        fmt::format("has the shape {}, which takes {:.4g} GiB as {}; the limit is {} GiB. If that "
                    "shape is right, split the file.",
                    shape, bytes / gibibyte, dtype, max_data_bytes / gibibyte));
  }
}

std::string take_header_bytes(InputFile& file, std::size_t count) {
  const std::string_view bytes = file.ahead(count);
  if (bytes.size() < count) {
    throw Error("ends before its header does. Download or copy it again.");
  }
  file.skip(count);
  return std::string(bytes.substr(0, count));
}

Tensor read_array(InputFile& file, const ArrayHeader& header, std::optional<DType> wanted) {
  if (header.shape.size() > max_rank) {
    throw Error(
        fmt::format("claims {} axes, but a tensor has at most {}.", header.shape.size(), max_rank));
  }
  for (const auto& [kind, bytes, read] : stored_types) {
    if (kind == header.kind && bytes == header.bytes) {
      return read(file, header, wanted);
    }
  }
  throw Error(fmt::format(
      "holds elements of the type {}{}. Save them as float32, float64, integers or bools.",
      header.kind, header.bytes));
}

}  // namespace switchback::data
