#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <switchback/ops/reduction.hpp>
#include <vector>

#include "formula/datum.hpp"
#include "formula/functions/function.hpp"

namespace switchback::language {

/// The values of one call, by the position of their parameters, in the types that ops take.
class Arguments {
 public:
  /// The last values belong to the parameters at the positions `named`.
  Arguments(const Function& function, std::span<const Datum> values,
            std::span<const std::size_t> named)
      : function_(function), values_(values), named_(named) {}

  [[nodiscard]] std::span<const Datum> values() const { return values_; }
  [[nodiscard]] bool has(std::size_t position) const { return find(position) != nullptr; }
  const Datum& operator[](std::size_t position) const { return *find(position); }

  [[nodiscard]] Tensor tensor(std::size_t position) const { return (*this)[position].tensor(); }
  /// The elements of a list, for Form::list_first.
  [[nodiscard]] const std::vector<Tensor>& tensors(std::size_t position) const;
  [[nodiscard]] Tensor indices(std::size_t position) const;

  [[nodiscard]] std::int64_t integer(std::size_t position) const;
  [[nodiscard]] std::int64_t integer(std::size_t position, std::int64_t otherwise) const;
  /// One whole number, or a list of them.
  [[nodiscard]] Integers integers(std::size_t position) const;
  /// The same, where none may be negative.
  [[nodiscard]] Shape shape(std::size_t position) const;

  /// False if it is not given.
  [[nodiscard]] bool flag(std::size_t position) const;
  /// All axes if it is not given.
  [[nodiscard]] Axes axes(std::size_t position) const;
  [[nodiscard]] Dims dims(std::size_t position) const;

 private:
  [[nodiscard]] const Datum* find(std::size_t position) const;
  /// What messages call a parameter.
  [[nodiscard]] std::string role(std::size_t position) const;

  const Function& function_;
  std::span<const Datum> values_;
  std::span<const std::size_t> named_;
};

}  // namespace switchback::language
