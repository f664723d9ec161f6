// Reduces einsum to diagonals, sums and products of two operands at a time.
#include <bitset>
#include <limits>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/internal.hpp"
#include "ops/linalg/subscripts.hpp"
#include "ops/matmul.hpp"

namespace switchback {
namespace {

using detail::Label;
using detail::Labels;
using LabelSet = std::bitset<detail::label_count>;

LabelSet set_of(const Labels& labels) {
  LabelSet set;
  for (const Label label : labels) {
    set.set(label);
  }
  return set;
}

Labels only(const Labels& labels, const LabelSet& wanted) {
  Labels kept;
  std::ranges::copy_if(labels, std::back_inserter(kept), [&](Label one) { return wanted[one]; });
  return kept;
}

Labels joined(std::initializer_list<Labels> groups) {
  Labels all;
  for (const Labels& group : groups) {
    std::ranges::copy(group, std::back_inserter(all));
  }
  return all;
}

/// A tensor with a label for each axis.
struct Factor {
  /// The first axis with this label, or the number of axes.
  [[nodiscard]] std::size_t axis_of(Label label) const {
    return static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
  }

  /// With the axes in this order. A label that it lacks gets an axis of extent 1.
  [[nodiscard]] Tensor arranged(const Labels& order) const {
    Shape axes;
    Shape shape;
    for (const Label label : order) {
      const std::size_t axis = axis_of(label);
      if (axis < labels.size()) {
        axes.push_back(axis);
      }
      shape.push_back(axis < labels.size() ? tensor.shape()[axis] : 1);
    }
    return detail::reshaped(transpose(tensor, axes), shape);
  }

  Tensor tensor;
  Labels labels;
};

/// Such an axis broadcasts, which is the same as not having it.
Factor without_unit_axes(const Factor& factor) {
  Shape shape;
  Labels labels;
  for (std::size_t axis = 0; axis < factor.labels.size(); ++axis) {
    if (const std::size_t extent = factor.tensor.shape()[axis]; extent != 1) {
      shape.push_back(extent);
      labels.push_back(factor.labels[axis]);
    }
  }
  return {detail::reshaped(factor.tensor, shape), labels};
}

/// Takes the diagonal of two axes, which becomes the last.
Factor merge_axes(const Factor& factor, std::size_t first, std::size_t second) {
  Shape order;
  Labels labels;
  for (std::size_t axis = 0; axis < factor.labels.size(); ++axis) {
    if (axis != first && axis != second) {
      order.push_back(axis);
      labels.push_back(factor.labels[axis]);
    }
  }
  order.push_back(first);
  order.push_back(second);
  labels.push_back(factor.labels[first]);
  return {diagonal(transpose(factor.tensor, order)), labels};
}

Factor without_repeats(Factor factor) {
  for (std::size_t axis = 0; axis < factor.labels.size();) {
    if (const std::size_t first = factor.axis_of(factor.labels[axis]); first != axis) {
      factor = merge_axes(factor, first, axis);
      axis = 0;
    } else {
      ++axis;
    }
  }
  return factor;
}

Factor summed_down_to(const Factor& factor, const LabelSet& kept) {
  Shape axes;
  for (const Label label : only(factor.labels, ~kept)) {
    axes.push_back(factor.axis_of(label));
  }
  return axes.empty() ? factor : Factor{sum(factor.tensor, axes), only(factor.labels, kept)};
}

class Contraction {
 public:
  Contraction(detail::Subscripts subscripts, std::span<const Tensor> operands)
      : subscripts_(std::move(subscripts)) {
    DType widest = DType::boolean;
    for (const Tensor& operand : operands) {
      widest = std::max(widest, operand.dtype());
    }
    for (std::size_t k = 0; k < operands.size(); ++k) {
      const Factor factor{cast(operands[k], detail::floating_type(widest)),
                          subscripts_.operands[k]};
      factors_.push_back(without_repeats(without_unit_axes(factor)));
    }
  }

  Tensor run() && {
    for (std::size_t k = 0; k < factors_.size(); ++k) {
      factors_[k] = summed_down_to(factors_[k], needed_beyond(k, k));
    }
    while (factors_.size() > 1) {
      const auto [a, b] = cheapest_pair();
      factors_[a] = contract(factors_[a], factors_[b], needed_beyond(a, b));
      factors_.erase(factors_.begin() + static_cast<std::ptrdiff_t>(b));
    }
    return factors_[0].arranged(subscripts_.result);
  }

 private:
  /// The labels of the result and of the factors other than these two.
  [[nodiscard]] LabelSet needed_beyond(std::size_t a, std::size_t b) const {
    LabelSet needed = set_of(subscripts_.result);
    for (std::size_t k = 0; k < factors_.size(); ++k) {
      needed |= k == a || k == b ? LabelSet() : set_of(factors_[k].labels);
    }
    return needed;
  }

  [[nodiscard]] Shape shape_of(const Labels& labels) const {
    Shape shape;
    for (const Label label : labels) {
      shape.push_back(subscripts_.extents[label]);
    }
    return shape;
  }

  /// The multiplications, and the elements written.
  [[nodiscard]] double cost(std::size_t a, std::size_t b) const {
    const Labels& first = factors_[a].labels;
    const LabelSet needed = needed_beyond(a, b);
    double products = 1;
    double elements = 1;
    for (const Label label : joined({first, only(factors_[b].labels, ~set_of(first))})) {
      const auto extent = static_cast<double>(subscripts_.extents[label]);
      products *= extent;
      elements *= needed[label] ? extent : 1;
    }
    return products + elements;
  }

  /// A greedy choice, in which outer products come last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> cheapest_pair() const {
    std::pair<std::size_t, std::size_t> best{0, 1};
    std::pair lowest{true, std::numeric_limits<double>::infinity()};
    for (std::size_t b = 1; b < factors_.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        const bool is_outer = (set_of(factors_[a].labels) & set_of(factors_[b].labels)).none();
        if (const std::pair rank{is_outer, cost(a, b)}; rank < lowest) {
          lowest = rank;
          best = {a, b};
        }
      }
    }
    return best;
  }

  /// `factor` as a batch of matrices.
  [[nodiscard]] Tensor as_matrices(const Factor& factor, const Labels& batch, const Labels& rows,
                                   const Labels& columns) const {
    Shape shape = shape_of(batch);
    shape.push_back(element_count(shape_of(rows)));
    shape.push_back(element_count(shape_of(columns)));
    return detail::reshaped(factor.arranged(joined({batch, rows, columns})), shape);
  }

  [[nodiscard]] Factor contract(const Factor& a, const Factor& b, const LabelSet& needed) const {
    const LabelSet shared = set_of(a.labels) & set_of(b.labels);
    const Labels batch = only(a.labels, shared & needed);
    const Labels summed = only(a.labels, shared & ~needed);
    const Labels rows = only(a.labels, ~shared);
    const Labels columns = only(b.labels, ~shared);
    if (summed.empty() || (rows.empty() && columns.empty())) {
      // Elementwise products fuse with their neighbours.
      const Labels all = joined({a.labels, columns});
      return summed_down_to({a.arranged(all) * b.arranged(all), all}, needed);
    }
    const Tensor product =
        matmul(as_matrices(a, batch, rows, summed), as_matrices(b, batch, summed, columns));
    const Labels labels = joined({batch, rows, columns});
    return {detail::reshaped(product, shape_of(labels)), labels};
  }

  detail::Subscripts subscripts_;
  std::vector<Factor> factors_;
};

}  // namespace

Tensor einsum(std::string_view subscripts, const std::vector<Tensor>& operands) {
  return Contraction(detail::read_subscripts(subscripts, operands), operands).run();
}

}  // namespace switchback
