#include "data/gzip_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <limits>
#include <switchback/error.hpp>
#include <system_error>

namespace switchback::data {

namespace {

constexpr unsigned buffer_bytes = 128 * 1024;

/// Deflate spends at least two bits on a run of 258 bytes.
constexpr double best_compression = 1032;

[[noreturn]] void throw_system_error(int code) {
  throw Error(
      fmt::format("cannot be read ({}). Check the path.", std::generic_category().message(code)));
}

}  // namespace

GzipFile::GzipFile(const std::filesystem::path& path)
    : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) {
    throw_system_error(errno);
  }
  gzbuffer(file_.get(), buffer_bytes);
}

std::size_t GzipFile::read(std::span<unsigned char> bytes) {
  const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), file_.get());
  const int system_code = errno;
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) {
    throw_system_error(system_code);
  }
  if (code == Z_BUF_ERROR) {
    throw Error("is cut short inside its gzip stream. Download or copy it again.");
  }
  if (code != Z_OK) {
    throw Error(
        fmt::format("is a damaged gzip file ({}). Download or copy it again.", zError(code)));
  }
  return count;
}

double GzipFile::most_bytes() const {
  std::error_code no_size;  // as for a pipe
  const auto size = static_cast<double>(std::filesystem::file_size(path_, no_size));
  if (no_size) {
    return std::numeric_limits<double>::infinity();
  }
  return gzdirect(file_.get()) != 0 ? size : size * best_compression;
}

}  // namespace switchback::data
