#include "data/input_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <limits>
#include <switchback/data/limits.hpp>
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

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) {
    throw_system_error(errno);
  }
  gzbuffer(file_.get(), buffer_bytes);
}

std::string_view InputFile::ahead(std::size_t count) {
  if (const std::size_t left = window_.size() - position_; left < count && !has_ended_) {
    window_.erase(0, position_);
    position_ = 0;
    window_.resize(count);
    window_.resize(left + unpack(window_.data() + left, count - left));
    has_ended_ = window_.size() < count;
  }
  return std::string_view(window_).substr(position_);
}

std::size_t InputFile::unpack(char* bytes, std::size_t count) {
  const std::size_t got = gzfread(bytes, 1, count, file_.get());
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
  unpacked_ += got;
  require_no_bomb();
  return got;
}

void InputFile::require_no_bomb() const {
  constexpr std::size_t harmless_bytes = std::size_t{64} << 20U;
  constexpr std::size_t most_piped_bytes = std::size_t{512} << 20U;
  constexpr std::size_t most_growth = 400;
  if (unpacked_ <= harmless_bytes || gzdirect(file_.get()) != 0) {
    return;
  }
  const z_off_t packed = gzoffset(file_.get());  // which a pipe does not have
  if (packed < 0 && unpacked_ > most_piped_bytes) {
    throw Error("is gzipped and unpacks to over 512 MiB. Give its path, or pipe it through zcat.");
  }
  if (packed >= 0 && unpacked_ / most_growth > static_cast<std::size_t>(packed)) {
    throw Error(fmt::format(
        "unpacks to over {} times its size, as a gzip bomb does. If you trust it, unpack it first.",
        most_growth));
  }
}

double InputFile::most_bytes() const {
  std::error_code no_size;  // as for a pipe
  const auto size = static_cast<double>(std::filesystem::file_size(path_, no_size));
  if (no_size || path_ == "-") {
    return std::numeric_limits<double>::infinity();
  }
  return gzdirect(file_.get()) != 0 ? size : size * best_compression;
}

std::size_t InputFile::longer_than(std::size_t count) {
  if (count >= max_row_bytes) {
    throw Error(
        fmt::format("has a row of over {} MiB. Look for a quote that is never closed, or for "
                    "missing line ends.",
                    max_row_bytes >> 20U));
  }
  return 2 * count;
}

std::string name_of(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : fmt::format("'{}'", path.string());
}

}  // namespace switchback::data
