#pragma once

#include <span>
#include <string>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback {

/// Where the elements of several tensors lie in one vector of doubles: block after block, each in
/// row-major order.
class BlockLayout {
 public:
  struct Block {
    Shape shape;
    DType dtype;  ///< float32 or float64
    std::size_t offset;
    std::size_t size;
  };

  explicit BlockLayout(std::span<const Tensor> blocks);

  // Compiled in the library, to spare each program's compiler.
  BlockLayout(const BlockLayout& other);
  BlockLayout(BlockLayout&& other) noexcept;
  BlockLayout& operator=(const BlockLayout& other);
  BlockLayout& operator=(BlockLayout&& other) noexcept;
  ~BlockLayout();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::size_t block_of(std::size_t index) const;
  /// An element's place in its block, as in "(3, 4)"; empty if the block is a single number.
  [[nodiscard]] std::string subscript(std::size_t index) const;

  void flatten(std::span<const Tensor> blocks, std::span<double> flat) const;
  /// Copies `flat` into tensors, rounding it for float32 blocks.
  [[nodiscard]] std::vector<Tensor> split(std::span<const double> flat) const;

 private:
  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

}  // namespace switchback
