#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <switchback/tape/block_layout.hpp>
#include <switchback/tape/params.hpp>
#include <vector>

namespace switchback::check {

using View = std::span<const double>;
using Vector = std::vector<double>;

/// A BlockLayout with names: of the inputs, or of the slopes that are claimed for them.
class Layout : public BlockLayout {
 public:
  explicit Layout(const Params& blocks);
  /// One block, with a row for each output and a column for each input.
  Layout(std::string name, std::size_t rows, std::size_t columns);

  [[nodiscard]] const std::string& block_name(std::size_t block) const { return names_[block]; }
  [[nodiscard]] const Block& block_at(std::size_t index) const { return blocks()[block_of(index)]; }
  /// As in "W(3, 4)".
  [[nodiscard]] std::string name(std::size_t index) const;
  [[nodiscard]] Vector flat(const Params& point) const;

 private:
  std::vector<std::string> names_;
};

/// The number that a block of this type holds in place of `value`.
inline double round_to(DType dtype, double value) {
  return dtype == DType::float32 ? static_cast<float>(value) : value;
}

}  // namespace switchback::check
