#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace switchback::detail {

/// Writes a temporary file beside `path` and renames it, so that the old file stays whole until the
/// new one is. Throws, with the system's reason.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace switchback::detail
