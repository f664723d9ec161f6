#include "formula/indexing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <switchback/error.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/ops/slice.hpp>

namespace switchback::language {
namespace {

using detail::Slice;

/// A list of indices or a mask, for one axis of what the slices leave.
struct Gather {
  Tensor indices;
  std::size_t axis;
};

/// Moves the first `count` axes behind the next `passed`.
Tensor rotate_axes(const Tensor& x, std::size_t count, std::size_t passed) {
  std::vector<std::int64_t> order(x.dimension());
  std::ranges::iota(order, 0);
  const auto middle = order.begin() + static_cast<std::ptrdiff_t>(count);
  std::rotate(order.begin(), middle, middle + static_cast<std::ptrdiff_t>(passed));
  return transpose(x, order);
}

Tensor gather_along(const Tensor& x, const Gather& gather) {
  if (gather.axis == 0) {
    return x[gather.indices];
  }
  const Tensor rows = rotate_axes(x, gather.axis, 1)[gather.indices];
  return rotate_axes(rows, gather.indices.dimension(), gather.axis);
}

bool is_mask(const Datum& index) {
  const auto* tensor = index.get_if<Tensor>();
  return index.get_if<bool>() != nullptr ||
         (tensor != nullptr && tensor->dtype() == DType::boolean);
}

bool is_array(const Datum& index) {
  return !index.is_scalar() && index.get_if<Tensor>()->dimension() > 0;
}

/// Sorts subscripts into slices and at most one gather.
class Selection {
 public:
  explicit Selection(std::span<const Datum> values) : values_(values) {}

  void add(const Subscript& subscript) {
    if (subscript.is_new_axis) {
      slices_.push_back({.kind = Slice::Kind::new_axis});
    } else if (subscript.colons > 0) {
      add_range(subscript);
    } else {
      add_index(values_[used_++]);
    }
  }

  [[nodiscard]] Tensor of(const Tensor& array) const {
    const Tensor sliced = detail::slice(array, slices_);
    return gather_ ? gather_along(sliced, *gather_) : sliced;
  }

 private:
  std::optional<std::int64_t> bound(bool is_given, std::string_view role) {
    return is_given ? std::optional(values_[used_++].whole_number(role)) : std::nullopt;
  }

  void add_range(const Subscript& range) {
    slices_.push_back({.start = bound(range.is_given[0], "the start of a range"),
                       .stop = bound(range.is_given[1], "the end of a range"),
                       .step = bound(range.is_given[2], "the step of a range").value_or(1)});
  }

  void add_index(const Datum& index) {
    if (is_array(index)) {
      add_gather(is_mask(index) ? index.tensor() : index.whole_numbers("an index"));
    } else if (is_mask(index)) {
      throw Error("one truth value is not an index. To choose, use where(condition, a, b).");
    } else {
      slices_.push_back({.kind = Slice::Kind::index, .start = index.whole_number("an index")});
    }
  }

  void add_gather(Tensor indices) {
    if (gather_) {
      throw Error(
          "only one subscript may be a list. Write m[rows][:, columns] for a block, or use "
          "take_along_axis for one element of each row.");
    }
    const auto dropped = std::ranges::count(slices_, Slice::Kind::index, &Slice::kind);
    gather_ = {std::move(indices), slices_.size() - static_cast<std::size_t>(dropped)};
    slices_.emplace_back();
  }

  std::span<const Datum> values_;
  std::size_t used_ = 0;
  std::vector<Slice> slices_;
  std::optional<Gather> gather_;
};

void require_enough_axes(const Tensor& array, std::span<const Subscript> subscripts) {
  const auto count =
      static_cast<std::size_t>(std::ranges::count(subscripts, false, &Subscript::is_new_axis));
  if (count <= array.dimension()) {
    return;
  }
  if (array.dimension() == 0) {
    throw Error("a single number cannot be indexed. To multiply by a vector, write * before it.");
  }
  throw Error(
      fmt::format("{} subscripts are too many for the shape {}. To pick several elements, "
                  "give a list: v[[0, 2]].",
                  count, to_string(array.shape())));
}

}  // namespace

Tensor select_part(const Tensor& array, std::span<const Subscript> subscripts,
                   std::span<const Datum> values) {
  require_enough_axes(array, subscripts);
  const bool is_one_index = subscripts.size() == 1 && subscripts[0].colons == 0 && !values.empty();
  if (is_one_index && is_mask(values[0]) && values[0].tensor().shape() == array.shape()) {
    return flatten(array)[flatten(values[0].tensor())];
  }
  Selection selection(values);
  for (const Subscript& subscript : subscripts) {
    selection.add(subscript);
  }
  return selection.of(array);
}

}  // namespace switchback::language
