#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/format.hpp>
#include <switchback/optim/per_element.hpp>

namespace switchback {

namespace {

/// One number counts for all, and a flat list for an array of any shape.
void fill(const Tensor& values, const Shape& shape, std::span<double> part, std::string_view option,
          std::string_view name) {
  if (values.size() == 1) {
    std::ranges::fill(part, values.item());
    return;
  }
  if (values.shape() != shape && values.shape() != Shape{part.size()}) {
    throw Error(fmt::format(
        "{} has the shape {}, but {} has the shape {}. Give one number, or one for each element.",
        option, values.shape(), name, shape));
  }
  detail::read_elements(values, part);
}

}  // namespace

std::vector<double> PerElement::spread_over(const Params& point, double fallback,
                                            std::string_view option) const {
  const BlockLayout layout(point.values());
  std::vector<double> spread(layout.size(), fallback);
  if (values_) {
    const Shape shape = point.size() == 1 ? layout.blocks()[0].shape : Shape{layout.size()};
    fill(*values_, shape, spread, option, "the start");
  }
  for (const auto& [name, values] : blocks_) {
    const auto found = std::ranges::find(point, name, &Params::Block::name);
    if (found == point.end()) {
      throw Error(fmt::format("{} names '{}', but the start has no such name.", option, name));
    }
    const auto& block = layout.blocks()[static_cast<std::size_t>(found - point.begin())];
    fill(values, block.shape, std::span(spread).subspan(block.offset, block.size), option, name);
  }
  return spread;
}

}  // namespace switchback
