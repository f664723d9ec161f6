#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace switchback::detail {

/// The entries of one checkpoint, while it is being saved or loaded.
class Fields {
 public:
  using Json = nlohmann::ordered_json;

  Fields(std::string file, bool is_loading, Json entries)
      : file_(std::move(file)), is_loading_(is_loading), entries_(std::move(entries)) {}

  [[nodiscard]] bool is_loading() const { return is_loading_; }
  [[nodiscard]] const Json& entries() const { return entries_; }

  void put(const std::string& name, Json value);
  /// Removes the entry, which must be there and be of this type.
  Json take(const std::string& name, Json::value_t type);

  [[noreturn]] void refuse_as_damaged(std::string_view cause) const;
  [[noreturn]] void refuse_as_foreign(std::string_view cause) const;

 private:
  std::string file_;
  bool is_loading_;
  Json entries_;
};

}  // namespace switchback::detail
