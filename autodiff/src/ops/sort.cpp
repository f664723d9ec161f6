#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <switchback/ops/sort.hpp>

#include "engine/dimensions.hpp"
#include "engine/memory.hpp"
#include "kernels/lines.hpp"
#include "ops/axes.hpp"
#include "ops/gather.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace detail {
namespace {

/// An unsigned number that orders as `value` does, with -0 equal to 0 and NaN last.
template <class T>
std::uint64_t key_of(T value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  if constexpr (std::floating_point<T>) {
    const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
    const std::uint64_t flipped = value < 0 ? UINT64_MAX : sign;
    return std::isnan(value) ? UINT64_MAX : bits ^ flipped;
  } else {
    return static_cast<std::uint64_t>(value) ^ sign;
  }
}

struct Entry {
  std::uint64_t key;
  std::size_t position;

  /// Equal elements keep their order.
  friend bool operator<(const Entry& a, const Entry& b) {
    return a.key == b.key ? a.position < b.position : a.key < b.key;
  }
};

template <class T>
void find_order(const Geometry& geometry, const Pointers& pointers) {
  auto* order = static_cast<std::int64_t*>(pointers[0]);
  const auto* x = static_cast<const T*>(pointers[1]);
  const auto memory = allocate_aligned(geometry.depth * sizeof(Entry));
  auto* entries = static_cast<Entry*>(memory.get());
  for_each_line(geometry, [&](const Line& line) {
    for (std::size_t i = 0; i < line.length; ++i) {
      entries[i] = {key_of(x[line[i]]), i};
    }
    boost::sort::pdqsort_branchless(entries, entries + line.length);
    for (std::size_t i = 0; i < line.length; ++i) {
      order[line[i]] = static_cast<std::int64_t>(entries[i].position);
    }
  });
}

/// Replaces each adjoint by the mean over its run of equal elements.
template <class T>
void average_runs(const Geometry& geometry, const Pointers& pointers) {
  auto* result = static_cast<T*>(pointers[0]);
  const auto* adjoint = static_cast<const T*>(pointers[1]);
  const auto* sorted = static_cast<const T*>(pointers[2]);
  for_each_line(geometry, [&](const Line& line) {
    for (std::size_t first = 0; first < line.length;) {
      double total = adjoint[line[first]];
      std::size_t end = first + 1;
      for (; end < line.length && sorted[line[end]] == sorted[line[first]]; ++end) {
        total += adjoint[line[end]];
      }
      const auto mean = static_cast<T>(total / static_cast<double>(end - first));
      for (; first < end; ++first) {
        result[line[first]] = mean;
      }
    }
  });
}

Kernel find_argsort(DType dtype, const Geometry& /*geometry*/) {
  return with_element_type(dtype, []<class T>(T) -> Kernel { return find_order<T>; });
}

Kernel find_share_ties(DType dtype, const Geometry& /*geometry*/) {
  return dtype == DType::float32 ? average_runs<float> : average_runs<double>;
}

Geometry describe_lines(const PerArray<Shape>& shapes, const Attributes& attributes) {
  return lines_along(shapes[0], sliced_axis(attributes));
}

}  // namespace
}  // namespace detail

namespace ops {
using namespace detail;

constexpr Op argsort{.name = "argsort",
                     .kind = OpKind::whole,
                     .find_kernel = find_argsort,
                     .describe = describe_lines};

/// (adjoint, sorted). It is its own adjoint, unless `parameter` says that a second derivative
/// passes.
constexpr Op share_ties{
    .name = "share_ties",
    .kind = OpKind::whole,
    .arity = 2,
    .find_kernel = find_share_ties,
    .pullback = [](const Backward& at, std::size_t operand) -> std::optional<Tensor> {
      if (operand != 0) {
        return std::nullopt;
      }
      if (at.attributes.parameter != 0) {
        return at.adjoint;
      }
      return record(share_ties, at.adjoint.dtype(), at.adjoint.shape(),
                    {at.adjoint, at.operands[1]}, at.attributes);
    },
    .describe = describe_lines};

/// Marks elements that are in order already, so that ties share their adjoints. Only the recording
/// that sorted them, whose depth is `parameter`, shares. Those around it take higher derivatives,
/// which follow the plain permutation: sharing would average the rows of a Hessian.
constexpr Op sort{.name = "sort",
                  .kind = OpKind::identity,
                  .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                    const std::uint32_t depth = Tape::of_this_thread().depth();
                    if (depth < at.attributes.parameter) {
                      return at.adjoint;
                    }
                    const bool is_nested = node_of(at.result).level < depth;
                    return record(share_ties, at.adjoint.dtype(), at.adjoint.shape(),
                                  {at.adjoint, at.result},
                                  {.axes = at.attributes.axes, .parameter = is_nested ? 1 : 0});
                  }};

const Registration registration{&argsort, &share_ties, &sort};

}  // namespace ops

Tensor argsort(const Tensor& x, Integer axis) {
  const detail::AxisSet along = detail::resolve_axes("argsort", axis.value, x.shape());
  return detail::record(ops::argsort, DType::int64, x.shape(), {x}, {.axes = along});
}

Tensor sort(const Tensor& x, Integer axis) {
  const std::size_t along = detail::resolve_axis("sort", axis.value, x.shape(), x.dimension());
  return detail::record(
      ops::sort, x.dtype(), x.shape(), {detail::gather_along(x, argsort(x, along), along)},
      {.axes = detail::AxisSet{1} << along, .parameter = detail::Tape::of_this_thread().depth()});
}

}  // namespace switchback
