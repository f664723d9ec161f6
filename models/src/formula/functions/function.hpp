// The functions that formulas call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace switchback::language {

class Arguments;
class Datum;

enum class Form : std::uint8_t {
  plain,
  list_first,  ///< f([a, b]), whose arrays may differ in shape
  text_first,  ///< f('text', a, b, ...)
};

class Function {
 public:
  using Body = Datum (*)(const Arguments&);

  /// `signature` is both shown to people and read here, as in "sum(x, axis=all)". A parameter with
  /// a default is optional, and may be named in a call.
  Function(std::string_view signature, Body body, Form form = Form::plain);

  [[nodiscard]] std::string_view name() const { return signature_.substr(0, signature_.find('(')); }
  [[nodiscard]] std::string_view signature() const { return signature_; }
  [[nodiscard]] std::string_view parameter(std::size_t position) const {
    return parameters_[position];
  }
  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] Body body() const { return body_; }

  /// Whether it can be called with `count` unnamed arguments.
  [[nodiscard]] bool takes(std::size_t count) const;
  [[nodiscard]] std::string why_not(std::size_t count) const;

  /// The position of an optional parameter.
  [[nodiscard]] std::optional<std::size_t> find_option(std::string_view name) const;
  [[nodiscard]] std::string why_no_option(std::string_view name) const;

 private:
  [[nodiscard]] std::span<const std::string_view> options() const {
    return std::span(parameters_).subspan(required_);
  }

  std::string_view signature_;
  Body body_;
  Form form_;
  std::vector<std::string_view> parameters_;
  std::size_t required_ = 0;
};

/// In alphabetical order.
std::span<const Function> all_functions();

/// Null if there is none.
const Function* find_function(std::string_view name);
std::string why_no_function(std::string_view name);

}  // namespace switchback::language
