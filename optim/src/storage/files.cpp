#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <switchback/error.hpp>
#include <switchback/optim/files.hpp>
#include <system_error>

namespace switchback::detail {

namespace {

namespace fs = std::filesystem;

std::error_code write_to_disk(const fs::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wbx");
  if (file == nullptr) {
    return {errno, std::generic_category()};
  }
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const int cause = is_written ? 0 : errno;
  return {std::fclose(file) == 0 ? cause : errno, std::generic_category()};
}

/// So that a link stays a link, even if its file is yet to be made.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;  // writing will meet it again
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  throw Error(fmt::format("cannot write {}: {}. Check the folder, its rights and its free space.",
                          path.string(), reason));
}

}  // namespace

void replace_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    refuse(path, "it is not a plain file");
  }
  const fs::path target = behind_links(path);
  const fs::path temporary =
      target.parent_path() / fmt::format(".switchback-{:x}.tmp", std::random_device()());
  error = write_to_disk(temporary, bytes);
  if (!error && fs::exists(old)) {
    fs::permissions(temporary, old.permissions(), error);
  }
  if (!error) {
    fs::rename(temporary, target, error);
  }
  if (error) {
    const std::string reason = error.message();
    fs::remove(temporary, error);
    refuse(path, reason);
  }
}

}  // namespace switchback::detail
