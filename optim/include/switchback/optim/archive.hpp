// How the parts of a run get into a checkpoint, and out again.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace switchback {

namespace detail {
class Fields;
}

/// A part that changes as a run goes names each member in `void state(Archive&)`. The same function
/// saves and loads: `archive("count", count_)`. Loading throws if the file does not fit.
class Archive {
 public:
  Archive(detail::Fields& fields, std::size_t point_size, std::string prefix = "");

  [[nodiscard]] bool is_loading() const;
  [[nodiscard]] std::size_t point_size() const { return point_size_; }
  /// An archive whose names cannot clash with this one's.
  [[nodiscard]] Archive section(std::string_view name) const;

  void operator()(std::string_view name, double& number);
  void operator()(std::string_view name, std::size_t& count);
  void operator()(std::string_view name, bool& flag);
  void operator()(std::string_view name, std::string& text);
  void operator()(std::string_view name, std::vector<double>& numbers);
  /// For a vector with one number for each element of the point, or none yet.
  void per_element(std::string_view name, std::vector<double>& numbers);

  /// Saves a setting that a resumed run must share.
  void match(std::string_view name, std::string_view setting);
  void match(std::string_view name, double setting);
  /// Calls the file damaged unless what was loaded makes sense.
  void require(bool makes_sense, std::string_view name) const;

  /// Refuses the file as that of another run.
  [[noreturn]] void refuse_as_foreign(std::string_view cause) const;

 private:
  [[nodiscard]] std::string key(std::string_view name) const;

  detail::Fields& fields_;
  std::size_t point_size_;
  std::string prefix_;
};

namespace detail {

[[noreturn]] void refuse_hidden_state(std::string_view kind);

/// A part whose function is const has no state to keep.
template <class Part>
void keep_state(Part& part, bool is_const, std::string_view kind, Archive& archive) {
  if constexpr (requires { part.state(archive); }) {
    part.state(archive);
  } else if (!is_const && !std::is_empty_v<Part>) {
    refuse_hidden_state(kind);
  }
}

}  // namespace detail

}  // namespace switchback
