#include <fmt/format.h>

#include <algorithm>
#include <switchback/check/plain_point.hpp>
#include <switchback/check/subject.hpp>

namespace switchback::detail {

void require_even_rows(const Shape& first, const Shape& row) {
  if (row != first) {
    throw ShapeError(
        fmt::format("one row has the shape {} and another {}. Make them alike.", first, row));
  }
}

void require_own_elements(const void* original, const void* copy, std::size_t size) {
  if (size > 0 && original == copy) {
    throw Error(
        "a copy of the point shares its elements, so moving it would change the original. Pass a "
        "container that owns them, or a std::span.");
  }
}

void require_gradient_shape(const Shape& gradient, const Shape& point, std::string_view block) {
  if (gradient == point || (element_count(gradient) == 1 && element_count(point) == 1)) {
    return;
  }
  Shape reversed = point;
  std::ranges::reverse(reversed);
  throw ShapeError(fmt::format(
      "the gradient has the shape {}, but {} has the shape {}. {}", gradient, block, point,
      gradient == reversed ? "It may be transposed." : "Give one slope for each element."));
}

void read_gradient_blocks(const Params& gradient, const Params& point, std::span<double> flat) {
  for (const auto& [name, value] : gradient) {
    if (!point.contains(name)) {
      throw ShapeError(fmt::format("the gradient has a block {}, but the point has none.", name));
    }
  }
  for (const auto& [name, value] : point) {
    if (!gradient.contains(name)) {
      throw ShapeError(fmt::format("the gradient has no block {}. Give one for each.", name));
    }
    require_gradient_shape(gradient[name].shape(), value.shape(), name);
    read_elements(gradient[name], flat.first(value.size()));
    flat = flat.subspan(value.size());
  }
}

}  // namespace switchback::detail
