#pragma once

#include <zlib.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace switchback::data {

/// A window that moves along a file's bytes, unpacked if they are gzipped. Its errors leave naming
/// the file to the caller.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);

  /// At least `count` of the next bytes, or all that are left. They last until the next call.
  std::string_view ahead(std::size_t count);
  void skip(std::size_t count) { position_ += count; }
  /// Whether `ahead` has reached the end of the file.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// No file of this size on disk can unpack to more bytes.
  [[nodiscard]] double most_bytes() const;

  /// Gives `take(text, is_last)` one window after another. It returns how much it has used up.
  void each_window(auto take) {
    for (std::size_t count = window_bytes; !has_ended_ || position_ < window_.size();) {
      const std::string_view text = ahead(count);
      const std::size_t taken = take(text, has_ended_);
      skip(taken);
      count = taken == 0 ? longer_than(text.size()) : window_bytes;
    }
  }

  /// The next size to try for a window that held no whole row. Throws past the limit.
  static std::size_t longer_than(std::size_t count);

  static constexpr std::size_t window_bytes = std::size_t{1} << 20U;

 private:
  std::size_t unpack(char* bytes, std::size_t count);
  void require_no_bomb() const;

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::string window_;
  std::size_t position_ = 0;
  std::size_t unpacked_ = 0;
  bool has_ended_ = false;
};

/// What messages call the file.
std::string name_of(const std::filesystem::path& path);

}  // namespace switchback::data
