#include <algorithm>
#include <switchback/tape/block_layout.hpp>

#include "kernels/transfer.hpp"
#include "tape/node.hpp"

namespace switchback {
namespace {

void convert(DType to_type, void* to, DType from_type, const void* from, std::size_t count) {
  const detail::Geometry geometry{.width = count, .lane_stride = {1, 1}};
  void* source = const_cast<void*>(from);  // NOLINT(*-const-cast): it is only read
  detail::find_transfer(to_type, from_type, geometry)(geometry, {to, source});
}

}  // namespace

BlockLayout::BlockLayout(const BlockLayout& other) = default;
BlockLayout::BlockLayout(BlockLayout&& other) noexcept = default;
BlockLayout& BlockLayout::operator=(const BlockLayout& other) = default;
BlockLayout& BlockLayout::operator=(BlockLayout&& other) noexcept = default;
BlockLayout::~BlockLayout() = default;

BlockLayout::BlockLayout(std::span<const Tensor> blocks) {
  for (const Tensor& block : blocks) {
    const DType dtype = is_floating(block.dtype()) ? block.dtype() : DType::float64;
    blocks_.push_back({block.shape(), dtype, size_, block.size()});
    size_ += block.size();
  }
}

std::size_t BlockLayout::block_of(std::size_t index) const {
  const auto after = std::ranges::upper_bound(blocks_, index, {}, &Block::offset);
  return static_cast<std::size_t>(after - blocks_.begin()) - 1;
}

std::string BlockLayout::subscript(std::size_t index) const {
  const Block& block = blocks_[block_of(index)];
  const Shape position = element_index(block.shape, index - block.offset);
  return position.empty() ? "" : to_string(position);
}

void BlockLayout::flatten(std::span<const Tensor> blocks, std::span<double> flat) const {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Tensor& block = blocks[i];
    const void* elements = with_element_type(
        block.dtype(), [&]<class T>(T) -> const void* { return block.elements<T>().data(); });
    convert(DType::float64, flat.data() + blocks_[i].offset, block.dtype(), elements, block.size());
  }
}

std::vector<Tensor> BlockLayout::split(std::span<const double> flat) const {
  std::vector<Tensor> tensors;
  tensors.reserve(blocks_.size());
  for (const Block& block : blocks_) {
    void* elements = nullptr;
    tensors.push_back(detail::TensorAccess::allocate(block.dtype, block.shape, elements));
    convert(block.dtype, elements, DType::float64, flat.data() + block.offset, block.size);
  }
  return tensors;
}

}  // namespace switchback
