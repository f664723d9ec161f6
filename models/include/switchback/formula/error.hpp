#pragma once

#include <cstddef>
#include <string>
#include <switchback/error.hpp>

namespace switchback {

/// A fault in a formula or a point. The message ends with the text and a caret under the place.
class FormulaError : public Error {
 public:
  FormulaError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}

  /// The place, in bytes from the start of the text.
  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

}  // namespace switchback
