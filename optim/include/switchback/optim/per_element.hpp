#pragma once

#include <initializer_list>
#include <optional>
#include <switchback/check/plain_point.hpp>
#include <vector>

namespace switchback {

/// A setting for each element of a point: one number for all; a list or an array with as many
/// elements as the point; or Params, with a number or an array for some of the point's blocks.
class PerElement {
 public:
  // Compiled in the library, to spare each program's compiler.
  PerElement() noexcept;
  PerElement(const PerElement& other);
  PerElement(PerElement&& other) noexcept;
  PerElement& operator=(const PerElement& other);
  PerElement& operator=(PerElement&& other) noexcept;
  ~PerElement();

  PerElement(std::initializer_list<double> values) : PerElement(std::vector(values)) {}
  PerElement(Params blocks) : blocks_(std::move(blocks)) {}

  template <PlainPoint X>
  PerElement(const X& values) : values_(detail::plain_tensor(values)) {}

  [[nodiscard]] bool empty() const { return !values_ && blocks_.size() == 0; }

  /// One number for each element of `point`, with `fallback` where none is given. Throws, naming
  /// the `option`, if the shapes or names do not fit.
  [[nodiscard]] std::vector<double> spread_over(const Params& point, double fallback,
                                                std::string_view option) const;

 private:
  std::optional<Tensor> values_;
  Params blocks_;
};

}  // namespace switchback
