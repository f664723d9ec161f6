#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/tape/params.hpp>

namespace switchback {

Params::Params() = default;

Params::Params(std::initializer_list<Declaration> blocks) {
  for (const auto& [name, value, constraint] : blocks) {
    add(name, value, constraint);
  }
}

Params::Params(const Params& other) = default;
Params::Params(Params&& other) noexcept = default;
Params& Params::operator=(const Params& other) = default;
Params& Params::operator=(Params&& other) noexcept = default;
Params::~Params() = default;

void Params::add(std::string name, Tensor value, Constraint constraint) {
  if (contains(name)) {
    throw Error(
        fmt::format("Params already has a block \"{}\". Give each block its own name.", name));
  }
  blocks_.push_back({std::move(name), std::move(value)});
  if (constraint != Constraint()) {
    constrain(blocks_.back().name, constraint);
  }
}

std::size_t Params::position_of(std::string_view name) const {
  const auto found = std::ranges::find(blocks_, name, &Block::name);
  if (found != blocks_.end()) {
    return static_cast<std::size_t>(found - blocks_.begin());
  }
  std::string known;
  for (const Block& block : blocks_) {
    known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", block.name);
  }
  throw Error(fmt::format("Params has no block \"{}\". Its blocks are: {}.", name,
                          known.empty() ? "none" : known));
}

const Tensor& Params::operator[](std::string_view name) const {
  return blocks_[position_of(name)].value;
}

Tensor& Params::operator[](std::string_view name) {
  return blocks_[position_of(name)].value;
}

Constraint Params::constraint(std::string_view name) const {
  const std::size_t position = position_of(name);
  return position < constraints_.size() ? constraints_[position] : Constraint();
}

void Params::constrain(std::string_view name, Constraint constraint) {
  const std::size_t position = position_of(name);
  constraints_.resize(size());
  constraints_[position] = constraint;
  while (!constraints_.empty() && constraints_.back() == Constraint()) {
    constraints_.pop_back();
  }
}

bool Params::contains(std::string_view name) const {
  return std::ranges::find(blocks_, name, &Block::name) != blocks_.end();
}

std::vector<Tensor> Params::values() const {
  std::vector<Tensor> values(size());
  std::ranges::transform(blocks_, values.begin(), &Block::value);
  return values;
}

Params Params::with_values(std::vector<Tensor> values) const {
  if (values.size() != size()) {
    throw Error(fmt::format("with_values: {} values for {} blocks. Give one for each block.",
                            values.size(), size()));
  }
  Params result;
  result.constraints_ = constraints_;
  result.blocks_.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    result.blocks_.push_back({blocks_[i].name, std::move(values[i])});
  }
  return result;
}

}  // namespace switchback
