#include "formula/functions/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>

namespace switchback::language {

const Datum* Arguments::find(std::size_t position) const {
  const std::size_t unnamed = values_.size() - named_.size();
  if (position < unnamed) {
    return &values_[position];
  }
  const auto found = std::ranges::find(named_, position);
  return found == named_.end() ? nullptr : &values_[unnamed + (found - named_.begin())];
}

std::string Arguments::role(std::size_t position) const {
  return fmt::format("in {}, {}", function_.signature(), function_.parameter(position));
}

const std::vector<Tensor>& Arguments::tensors(std::size_t position) const {
  const auto* list = (*this)[position].get_if<std::vector<Tensor>>();
  if (list == nullptr) {
    throw Error(
        fmt::format("{0} takes its arrays in square brackets: {0}([a, b]).", function_.name()));
  }
  return *list;
}

Tensor Arguments::indices(std::size_t position) const {
  return (*this)[position].whole_numbers(role(position));
}

std::int64_t Arguments::integer(std::size_t position) const {
  return (*this)[position].whole_number(role(position));
}

std::int64_t Arguments::integer(std::size_t position, std::int64_t otherwise) const {
  return has(position) ? integer(position) : otherwise;
}

Integers Arguments::integers(std::size_t position) const {
  const Tensor whole = indices(position);
  if (whole.dimension() > 1) {
    throw Error(fmt::format("{} must be a number or a flat list, but has the shape {}.",
                            role(position), to_string(whole.shape())));
  }
  return whole.elements<std::int64_t>();
}

Shape Arguments::shape(std::size_t position) const {
  Shape extents;
  for (const std::int64_t extent : integers(position)) {
    if (extent < 0) {
      throw Error(fmt::format("{} must be 0 or more, not {}.", role(position), extent));
    }
    extents.push_back(static_cast<std::size_t>(extent));
  }
  return extents;
}

bool Arguments::flag(std::size_t position) const {
  if (!has(position)) {
    return false;
  }
  // Not a number, or sum(m, 0, 1) would pass for a sum over two axes.
  const auto* truth = (*this)[position].get_if<bool>();
  if (truth == nullptr) {
    throw Error(fmt::format("{} must be true or false.", role(position)));
  }
  return *truth;
}

Axes Arguments::axes(std::size_t position) const {
  return has(position) ? Axes(integers(position)) : Axes::all();
}

Dims Arguments::dims(std::size_t position) const {
  return flag(position) ? Dims::keep : Dims::drop;
}

}  // namespace switchback::language
