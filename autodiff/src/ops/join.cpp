#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/join.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/internal.hpp"
#include "ops/window.hpp"

namespace switchback {
namespace {

void require_pieces(std::string_view operation, const std::vector<Tensor>& pieces) {
  if (pieces.empty()) {
    throw Error(fmt::format("{}: there are no pieces, so the shape is unknown. Give at least one.",
                            operation));
  }
}

/// The sum of the pieces, each in its own window. A plan adds them all into one array.
Tensor sum_of_windows(std::span<Tensor> pieces, std::size_t axis) {
  std::size_t extent = 0;
  for (const Tensor& piece : pieces) {
    extent += piece.shape()[axis];
  }
  std::optional<Tensor> total;
  std::size_t start = 0;
  for (Tensor& piece : pieces) {
    const std::size_t count = piece.shape()[axis];
    Tensor term = detail::embed(std::move(piece), axis, detail::run_of(start, count), extent);
    total = total ? std::move(*total) + std::move(term) : std::move(term);
    start += count;
  }
  return std::move(total).value();
}

/// Joins in groups, then groups of groups: run op by op, each window costs its group's full size.
Tensor join(std::vector<Tensor> pieces, std::size_t axis) {
  constexpr std::size_t group_size = 32;
  const DType dtype = std::ranges::max(pieces, {}, &Tensor::dtype).dtype();
  for (Tensor& piece : pieces) {
    piece = cast(std::move(piece), dtype);
  }
  while (pieces.size() > 1) {
    std::vector<Tensor> groups;
    for (std::size_t first = 0; first < pieces.size(); first += group_size) {
      const std::size_t count = std::min(group_size, pieces.size() - first);
      groups.push_back(sum_of_windows(std::span(pieces).subspan(first, count), axis));
    }
    pieces = std::move(groups);
  }
  return cast(std::move(pieces[0]), dtype);
}

}  // namespace

Tensor concatenate(const std::vector<Tensor>& pieces, Integer axis) {
  require_pieces("concatenate", pieces);
  const Shape& first = pieces[0].shape();
  const std::size_t along = detail::resolve_axis("concatenate", axis.value, first, first.size());
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    Shape shape = pieces[i].shape();
    if (shape.size() == first.size()) {
      shape[along] = first[along];
    }
    if (shape != first) {
      throw Error(
          fmt::format("concatenate: piece {} has the shape {}, but piece 0 has {}. They may differ "
                      "only along axis {}.",
                      i, to_string(pieces[i].shape()), to_string(first), along));
    }
  }
  return join(pieces, along);
}

Tensor roll(const Tensor& x, Integer shift, Integer axis) {
  const std::size_t along = detail::resolve_axis("roll", axis.value, x.shape(), x.dimension());
  const std::size_t extent = x.shape()[along];
  const auto period = std::max<std::int64_t>(static_cast<std::int64_t>(extent), 1);
  const auto leaving = static_cast<std::size_t>((shift.value % period + period) % period);
  if (leaving == 0) {
    return x;
  }
  return join({detail::cut(x, along, detail::run_of(extent - leaving, leaving)),
               detail::cut(x, along, detail::run_of(0, extent - leaving))},
              along);
}

Tensor roll(const Tensor& x, Integer shift) {
  return detail::reshaped(roll(flatten(x), shift, 0), x.shape());
}

Tensor stack(const std::vector<Tensor>& pieces, Integer axis) {
  require_pieces("stack", pieces);
  const Shape& first = pieces[0].shape();
  const std::size_t along = detail::resolve_axis("stack", axis.value, first, first.size() + 1);
  Shape layer = first;
  layer.insert(along, 1);
  std::vector<Tensor> layers;
  layers.reserve(pieces.size());
  for (const Tensor& piece : pieces) {
    if (piece.shape() != first) {
      throw Error(
          fmt::format("stack: piece {} has the shape {}, but piece 0 has {}. All need one shape; "
                      "concatenate joins pieces of different lengths.",
                      layers.size(), to_string(piece.shape()), to_string(first)));
    }
    layers.push_back(detail::reshaped(piece, layer));
  }
  return join(std::move(layers), along);
}

}  // namespace switchback
