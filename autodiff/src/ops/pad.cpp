#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/ops/join.hpp>
#include <switchback/ops/pad.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/axes.hpp"
#include "ops/gather.hpp"
#include "ops/window.hpp"
#include "ops/writing.hpp"

namespace switchback {
namespace {

struct Margins {
  std::size_t before;
  std::size_t after;
};

std::size_t resolve_width(Integer width) {
  return element_count({detail::resolve_count("pad", "a width", width)});
}

/// Applies `pad_axis(x, axis, margins)` to each axis that grows.
template <class PadAxis>
Tensor pad_each_axis(Tensor x, const PadWidths& widths, PadAxis pad_axis) {
  const std::size_t pairs = widths.pairs.size();
  if (pairs != 1 && pairs != x.dimension()) {
    throw Error(fmt::format(
        "pad: {} pairs of widths do not fit the shape {}. Give one pair, or one for each axis.",
        pairs, to_string(x.shape())));
  }
  for (std::size_t axis = 0; axis < x.dimension(); ++axis) {
    const PadWidth& width = widths.pairs[pairs == 1 ? 0 : axis];
    const Margins margins{resolve_width(width.before), resolve_width(width.after)};
    if (margins.before + margins.after != 0) {
      x = pad_axis(x, axis, margins);
    }
  }
  return x;
}

/// The element that stands at `position`, which may lie outside an axis of `extent` elements.
std::int64_t source_of(std::int64_t position, std::int64_t extent, PadMode mode) {
  const auto within = [&](std::int64_t period) { return (position % period + period) % period; };
  switch (mode) {
    case PadMode::edge:
      return std::clamp<std::int64_t>(position, 0, extent - 1);
    case PadMode::reflect: {
      const std::int64_t period = std::max<std::int64_t>(2 * extent - 2, 1);
      return std::min(within(period), period - within(period));
    }
    case PadMode::symmetric:
      return std::min(within(2 * extent), 2 * extent - 1 - within(2 * extent));
    default:
      return within(extent);
  }
}

Tensor margin_of(const Tensor& x, std::size_t axis, detail::Window window, PadMode mode) {
  const auto extent = static_cast<std::int64_t>(x.shape()[axis]);
  Shape shape = Shape::repeat(x.dimension(), 1);
  shape[axis] = window.count;
  Tensor sources = Tensor::generate<std::int64_t>(shape, [&](std::span<std::int64_t> all) {
    std::int64_t position = window.start;
    for (std::int64_t& source : all) {
      source = source_of(position++, extent, mode);
    }
  });
  return detail::gather_along(x, std::move(sources), axis);
}

}  // namespace

Tensor pad(Tensor x, const PadWidths& widths) {
  return pad_each_axis(std::move(x), widths,
                       [](const Tensor& y, std::size_t axis, Margins margins) {
                         const std::size_t extent = y.shape()[axis];
                         return detail::embed(y, axis, detail::run_of(margins.before, extent),
                                              margins.before + extent + margins.after);
                       });
}

Tensor pad(Tensor x, const PadWidths& widths, detail::Operand value) {
  const Tensor filler = detail::values_to_write("pad", std::move(value), x, {});
  const auto surround = [&](const Tensor& y, std::size_t axis, Margins margins) {
    const auto margin = [&](std::size_t width) {
      Shape shape = y.shape();
      shape[axis] = width;
      return broadcast(filler, std::move(shape));
    };
    return concatenate({margin(margins.before), y, margin(margins.after)}, axis);
  };
  return pad_each_axis(std::move(x), widths, surround);
}

Tensor pad(Tensor x, const PadWidths& widths, PadMode mode) {
  const auto surround = [&](const Tensor& y, std::size_t axis, Margins margins) {
    const std::size_t extent = y.shape()[axis];
    if (extent == 0) {
      throw Error(fmt::format(
          "pad: axis {} of the shape {} has no elements to repeat. Pad it with a number.", axis,
          to_string(y.shape())));
    }
    const detail::Window before{-static_cast<std::int64_t>(margins.before), 1, margins.before};
    const detail::Window after = detail::run_of(extent, margins.after);
    return concatenate({margin_of(y, axis, before, mode), y, margin_of(y, axis, after, mode)},
                       axis);
  };
  return pad_each_axis(std::move(x), widths, surround);
}

}  // namespace switchback
