#include "check/layout.hpp"

#include <switchback/ops/shape.hpp>

namespace switchback::check {

Layout::Layout(const Params& blocks) : BlockLayout(blocks.values()) {
  for (const Params::Block& block : blocks) {
    names_.push_back(block.name);
  }
}

Layout::Layout(std::string name, std::size_t rows, std::size_t columns)
    : Layout(Params{{std::move(name), broadcast(Tensor(), Shape{rows, columns})}}) {}

std::string Layout::name(std::size_t index) const {
  return names_[block_of(index)] + subscript(index);
}

Vector Layout::flat(const Params& point) const {
  Vector x(size());
  flatten(point.values(), x);
  return x;
}

}  // namespace switchback::check
