#include "storage/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <fstream>
#include <switchback/optim/files.hpp>

#include "storage/fields.hpp"

namespace switchback::detail {

namespace {

using Json = Fields::Json;

constexpr std::string_view format = "switchback checkpoint";
constexpr std::size_t version = 1;
constexpr std::size_t checksum_size = 4;
/// The format's name ends within this many bytes.
constexpr std::size_t head_size = 48;

unsigned char* checksum_place(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data()) + bytes.size() - checksum_size;
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const unsigned char*>(bytes.data()),
                                            bytes.size() - checksum_size));
}

/// The parser sees nothing but a whole file that says that it is ours.
Json read_entries(const std::filesystem::path& path) {
  const Fields messages(path.string(), true, {});
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream file(path, std::ios::binary);
  if (error || !file) {
    messages.refuse_as_damaged(error ? error.message() : "it cannot be opened");
  }
  std::string bytes(head_size, '\0');
  file.read(bytes.data(), head_size);
  if (!file || !bytes.contains(format)) {
    messages.refuse_as_damaged("it is cut short, or is no checkpoint");
  }
  bytes.resize(std::max<std::size_t>(size, head_size));
  file.read(&bytes[head_size], static_cast<std::streamsize>(bytes.size() - head_size));
  if (!file || boost::endian::load_little_u32(checksum_place(bytes)) != checksum(bytes)) {
    messages.refuse_as_damaged("it is cut short or damaged");
  }
  Json entries = Json::from_cbor(bytes, true, false);
  if (!entries.is_object()) {
    messages.refuse_as_damaged("it is not a CBOR map");
  }
  return entries;
}

}  // namespace

void save_checkpoint(const std::filesystem::path& path, std::size_t point_size,
                     const StateVisitor& state) {
  Fields fields(path.string(), false, {{"format", format}, {"version", version}});
  Archive archive(fields, point_size);
  state(archive);
  fields.put("crc32", Json::binary(std::vector<std::uint8_t>(checksum_size)));
  std::string bytes;
  Json::to_cbor(fields.entries(), bytes);
  boost::endian::store_little_u32(checksum_place(bytes), checksum(bytes));
  replace_file(path, bytes);
}

void load_checkpoint(const std::filesystem::path& path, std::size_t point_size,
                     const StateVisitor& state) {
  Fields fields(path.string(), true, read_entries(path));
  fields.take("format", Json::value_t::string);
  fields.take("crc32", Json::value_t::binary);
  if (const Json found = fields.take("version", Json::value_t::number_unsigned); found != version) {
    fields.refuse_as_damaged(fmt::format(
        "its format has version {}, which needs a later Switchback", found.get<std::size_t>()));
  }
  Archive archive(fields, point_size);
  state(archive);
  if (!fields.entries().empty()) {
    fields.refuse_as_foreign(
        fmt::format("this run has no use for its '{:.200}'", fields.entries().begin().key()));
  }
}

}  // namespace switchback::detail
