// A .npy file is a magic string, a version, the length of a header, and that header, which is a
// Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <switchback/data/npy.hpp>
#include <switchback/error.hpp>
#include <switchback/ops/shape.hpp>

#include "data/binary_array.hpp"
#include "text/words.hpp"

namespace switchback {
namespace data {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse_header(std::string_view what) {
  throw Error(fmt::format("has a damaged header: {}. Save it again with numpy.save.", what));
}

std::string read_dictionary(InputFile& file) {
  constexpr std::size_t longest = 1 << 20;
  const std::string start = take_header_bytes(file, magic.size() + 2);
  if (!starts_like_npy(start)) {
    throw Error("is not a .npy file. If it is an .npz archive, unzip it.");
  }
  const bool is_first_version = start[magic.size()] == 1;
  std::size_t length = 0;
  for (const unsigned char byte :
       take_header_bytes(file, is_first_version ? 2 : 4) | std::views::reverse) {
    length = length << 8U | byte;
  }
  if (length > longest) {
    refuse_header("it claims to be over 1 MiB long");
  }
  return take_header_bytes(file, length);
}

/// The rest of the dictionary, from the value of `key` on.
std::string_view entry(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) {
    refuse_header(fmt::format("it has no '{}'", key));
  }
  return text::trimmed(dictionary.substr(colon + 1));
}

Shape read_shape(std::string_view tuple) {
  const std::size_t end = tuple.find(')');
  if (!tuple.starts_with('(') || end == std::string_view::npos) {
    refuse_header("its shape is not a tuple");
  }
  Shape shape;
  for (const auto part : tuple.substr(1, end - 1) | std::views::split(',')) {
    const std::string_view digits = text::trimmed(std::string_view(part));
    std::size_t extent = 0;
    if (std::from_chars(digits.begin(), digits.end(), extent).ec == std::errc()) {
      shape.push_back(extent);
    } else if (!digits.empty()) {
      refuse_header(fmt::format("{} is not an extent", text::quoted(digits)));
    }
    if (shape.size() > max_rank) {
      break;
    }
  }
  return shape;
}

/// A type is spelled as in '<f8'.
ArrayHeader read_header(std::string_view dictionary) {
  const std::string_view type = entry(dictionary, "descr");
  std::size_t bytes = 0;
  if (type.size() < 5 || !std::string_view("<>|=").contains(type[1]) ||
      std::isalpha(static_cast<unsigned char>(type[2])) == 0 ||
      std::from_chars(type.begin() + 3, type.end(), bytes).ec != std::errc()) {
    throw Error("holds records or Python objects. Save an array of numbers.");
  }
  return {type[2], bytes, type[1] == '>' ? std::endian::big : std::endian::little,
          read_shape(entry(dictionary, "shape"))};
}

}  // namespace

bool starts_like_npy(std::string_view bytes) {
  return bytes.starts_with(magic);
}

Tensor read_npy(InputFile& file, std::optional<DType> dtype) {
  const std::string dictionary = read_dictionary(file);
  ArrayHeader header = read_header(dictionary);
  if (!entry(dictionary, "fortran_order").starts_with("True")) {
    return read_array(file, header, dtype);
  }
  std::ranges::reverse(header.shape);
  return transpose(read_array(file, header, dtype));
}

}  // namespace data

Tensor read_npy(const std::filesystem::path& path, std::optional<DType> dtype) {
  try {
    data::InputFile file(path);
    return data::read_npy(file, dtype);
  } catch (const Error& error) {
    throw Error(fmt::format("read_npy: {} {}", data::name_of(path), error.what()));
  }
}

}  // namespace switchback
