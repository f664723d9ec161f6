#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback {

/// Named blocks of parameters, in the order given: `Params{{"w", weights}, {"b", 0.0}}`.
class Params {
 public:
  struct Block {
    std::string name;
    Tensor value;
  };

  Params() = default;
  Params(std::initializer_list<Block> blocks);

  /// Appends a block. Throws if the name is taken.
  void add(std::string name, Tensor value);

  /// Throws, listing the names, if there is no such block.
  const Tensor& operator[](std::string_view name) const;
  Tensor& operator[](std::string_view name);

  [[nodiscard]] bool contains(std::string_view name) const;
  /// The number of blocks.
  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  [[nodiscard]] auto begin() const { return blocks_.begin(); }
  [[nodiscard]] auto end() const { return blocks_.end(); }

  /// The blocks' values, in order.
  [[nodiscard]] std::vector<Tensor> values() const;
  /// The same names with other values, one for each block.
  [[nodiscard]] Params with_values(std::vector<Tensor> values) const;

 private:
  std::vector<Block> blocks_;
};

std::string to_string(const Params& params);

}  // namespace switchback
