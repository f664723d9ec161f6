#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/tape/params.hpp>

namespace switchback {
namespace {

template <class Blocks>
auto& value_named(Blocks& blocks, std::string_view name) {
  const auto found = std::ranges::find(blocks, name, &Params::Block::name);
  if (found != blocks.end()) {
    return found->value;
  }
  std::string known;
  for (const Params::Block& block : blocks) {
    known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", block.name);
  }
  throw Error(fmt::format("Params has no block \"{}\". Its blocks are: {}.", name,
                          known.empty() ? "none" : known));
}

}  // namespace

Params::Params(std::initializer_list<Block> blocks) {
  for (const Block& block : blocks) {
    add(block.name, block.value);
  }
}

void Params::add(std::string name, Tensor value) {
  if (contains(name)) {
    throw Error(
        fmt::format("Params already has a block \"{}\". Give each block its own name.", name));
  }
  blocks_.push_back({std::move(name), std::move(value)});
}

const Tensor& Params::operator[](std::string_view name) const {
  return value_named(blocks_, name);
}

Tensor& Params::operator[](std::string_view name) {
  return value_named(blocks_, name);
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
  result.blocks_.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    result.blocks_.push_back({blocks_[i].name, std::move(values[i])});
  }
  return result;
}

}  // namespace switchback
