// How the loops of one instruction map onto a kernel: which of them runs along the SIMD lanes.
#pragma once

#include <functional>
#include <optional>

#include "engine/view.hpp"

namespace switchback::detail {

/// One instruction, on whole arrays or on a tile.
struct Task {
  const Op* op = nullptr;
  DType dtype = DType::float64;
  Shape shape = {};
  Dimensions loops = {};
  std::vector<View> operands = {};
  Attributes attributes = {};
  /// Whether a reshape merges or splits axes, which takes row-major elements.
  bool regroups = false;
};

/// Where a result has to go.
struct Destination {
  View view;
  bool accumulate = false;
};

/// The loops that a kernel runs, and those left around it, with strides in elements.
struct Nest {
  Geometry geometry;
  std::vector<StridedLoop> outer;
};

struct Layout {
  /// The loop along the lanes; of extent 1 if there is none.
  Dimension lanes;
  /// Whether the result, or an operand, has to go through a copy that is contiguous along the
  /// lanes.
  PerArray<bool> needs_copy{};
  bool is_large_product = false;
};

/// The time for each element of copying an operand with the given axis along the lanes.
using CopyCost = std::function<double(const View&, std::size_t axis)>;

/// The layout with the lowest estimated time, copies included. So an (n, 3) array is turned to run
/// along n where that pays, and stays as it is where its rows can be taken as one long row.
Layout choose_layout(const Task& task, const std::optional<Destination>& destination,
                     const CopyCost& copy_cost);

/// The strides of a copy of `view` that is contiguous along `axis` and repeats what `view` repeats.
Strides copied_strides(const View& view, std::size_t axis);

/// The nest of a task whose operands and `result` already suit `layout`.
Nest make_nest(const Task& task, const View& result, const Layout& layout);

/// The nest of a copy between two views of one shape.
Nest make_copy_nest(const View& to, const View& from);

}  // namespace switchback::detail
