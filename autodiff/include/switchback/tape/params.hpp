#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <switchback/tape/constraint.hpp>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback {

/// Named blocks of parameters, in the order given: `Params{{"w", weights}, {"sigma", 1.0,
/// positive}}`.
class Params {
 public:
  struct Block {
    std::string name;
    Tensor value;
  };

  struct Declaration {
    std::string name;
    Tensor value;
    Constraint constraint{};
  };

  Params();
  Params(std::initializer_list<Declaration> blocks);

  // Compiled in the library, to spare each program's compiler.
  Params(const Params& other);
  Params(Params&& other) noexcept;
  Params& operator=(const Params& other);
  Params& operator=(Params&& other) noexcept;
  ~Params();

  /// Appends a block. Throws if the name is taken.
  void add(std::string name, Tensor value, Constraint constraint = {});

  /// Throws, listing the names, if there is no such block.
  const Tensor& operator[](std::string_view name) const;
  Tensor& operator[](std::string_view name);

  [[nodiscard]] Constraint constraint(std::string_view name) const;
  /// Replaces the block's constraint; `{}` sets it free.
  void constrain(std::string_view name, Constraint constraint);
  [[nodiscard]] bool has_constraints() const { return !constraints_.empty(); }

  [[nodiscard]] bool contains(std::string_view name) const;
  /// The number of blocks.
  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  [[nodiscard]] auto begin() const { return blocks_.begin(); }
  [[nodiscard]] auto end() const { return blocks_.end(); }

  /// The blocks' values, in order.
  [[nodiscard]] std::vector<Tensor> values() const;
  /// The same names and constraints with other values, one for each block.
  [[nodiscard]] Params with_values(std::vector<Tensor> values) const;

 private:
  [[nodiscard]] std::size_t position_of(std::string_view name) const;

  std::vector<Block> blocks_;
  std::vector<Constraint> constraints_;  ///< of the blocks up to the last that has one
};

std::string to_string(const Params& params);

}  // namespace switchback
