#pragma once

#include <zlib.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

namespace switchback::data {

/// Reads a file's bytes, unpacking them if it is gzipped. Its errors leave naming the file to the
/// caller.
class GzipFile {
 public:
  explicit GzipFile(const std::filesystem::path& path);

  /// Returns how many bytes it read, which is fewer than asked for only at the end of the file.
  std::size_t read(std::span<unsigned char> bytes);

  /// No file of this size on disk can unpack to more bytes.
  [[nodiscard]] double most_bytes() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
};

}  // namespace switchback::data
