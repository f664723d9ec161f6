// A folder that lasts as long as a test.
#pragma once

#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace support {

class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] std::filesystem::path file(const std::string& bytes,
                                           const char* name = "plain") const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

  /// A gzipped file with `bytes` so many `times` over.
  [[nodiscard]] std::filesystem::path packed(const std::string& bytes, int times = 1) const {
    gzFile stream = gzopen((path_ / "packed").c_str(), "wb");
    for (int i = 0; i < times; ++i) {
      gzfwrite(bytes.data(), 1, bytes.size(), stream);
    }
    gzclose(stream);
    return path_ / "packed";
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("switchback-test-" + std::to_string(getpid()));
};

}  // namespace support
