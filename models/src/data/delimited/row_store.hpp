#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/binary_array.hpp"

namespace switchback::data {

/// Rows of numbers, in blocks that are freed one by one as they move into a tensor.
class RowStore {
 public:
  explicit RowStore(std::size_t width) : width_(width) {}

  std::span<double> add_row() {
    if (blocks_.empty() || blocks_.back().size() + width_ > blocks_.back().capacity()) {
      require_room({rows_ + 1, width_}, DType::float64);
      constexpr std::size_t largest_block = std::size_t{5}
                                            << 20U;  // which malloc gives back at once
      blocks_.emplace_back().reserve(std::min(rows_ * width_, largest_block) + 16 * width_);
    }
    ++rows_;
    blocks_.back().resize(blocks_.back().size() + width_);
    return std::span(blocks_.back()).last(width_);
  }

  /// Of the numbers in one column, those that are missing aside.
  [[nodiscard]] double sum(std::size_t column) const {
    double total = 0;
    for (const std::vector<double>& block : blocks_) {
      for (std::size_t i = column; i < block.size(); i += width_) {
        total += std::isnan(block[i]) ? 0 : block[i];
      }
    }
    return total;
  }

  Tensor take(std::span<const std::size_t> columns) && {
    return Tensor::generate<double>({rows_, columns.size()}, [&](std::span<double> cells) {
      auto next = cells.begin();
      for (std::vector<double>& stored : blocks_) {
        const std::vector<double> block = std::move(stored);
        for (std::size_t start = 0; start < block.size(); start += width_) {
          next =
              std::ranges::transform(columns, next, [&](auto j) { return block[start + j]; }).out;
        }
      }
    });
  }

 private:
  std::size_t width_;
  std::size_t rows_ = 0;
  std::vector<std::vector<double>> blocks_;
};

}  // namespace switchback::data
