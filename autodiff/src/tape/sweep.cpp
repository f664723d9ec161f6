#include "tape/sweep.hpp"

#include <optional>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

/// Which elements of a value the objective uses.
///
/// An element that was not selected contributes exactly zero, whatever lies behind it. A zero
/// adjoint that arithmetic produced is different: at a pole, as in square(sqrt(x)) at 0, it must
/// not claim a slope of zero. So where a pole lies ahead, the selection travels back beside the
/// adjoint.
struct Selection {
  enum class Kind : std::uint8_t { all, marked, unknown };

  Kind kind = Kind::all;
  Tensor marks = {};  ///< nonzero where selected
};

Selection unite(Selection a, Selection b) {
  using Kind = Selection::Kind;
  if (a.kind == Kind::all || b.kind == Kind::all) {
    return {};
  }
  if (a.kind == Kind::unknown || b.kind == Kind::unknown) {
    return {Kind::unknown};
  }
  return {Kind::marked, std::move(a.marks) + std::move(b.marks)};
}

struct Adjoint {
  Tensor value;
  Selection selection;
};

/// Zeroes what a pole made of the elements that were not selected.
Tensor selected_part(Tensor contribution, const Adjoint& adjoint) {
  switch (adjoint.selection.kind) {
    case Selection::Kind::all:
      return contribution;
    case Selection::Kind::marked:
      return where(adjoint.selection.marks, std::move(contribution), 0);
    default:
      return where(adjoint.value, std::move(contribution), 0);
  }
}

class Sweep {
 public:
  Sweep(const Trace& trace, std::size_t variable_count)
      : entries_(trace.entries()), states_(entries_.size()) {
    for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
      const Trace::Entry& entry = entries_[slot];
      State& state = states_[slot];
      state.is_active = slot < variable_count;
      for (const Slot operand : std::span(entry.operands.data(), entry.arity)) {
        if (states_[operand].is_active && entry.node->level != 0) {
          state.is_active = true;
          state.leads_to_pole = state.leads_to_pole || states_[operand].leads_to_pole ||
                                entry.node->op->flow == Flow::pole;
        }
      }
    }
  }

  void run(Slot root) {
    states_[root].adjoint = {filled_like(*entries_[root].node, 1), {}};
    for (std::size_t slot = root + 1; slot-- > 0;) {
      if (states_[slot].is_active && states_[slot].adjoint && entries_[slot].arity != 0) {
        pull_back(entries_[slot], *states_[slot].adjoint);
        states_[slot].adjoint.reset();
      }
    }
  }

  [[nodiscard]] Tensor gradient(std::size_t slot) const {
    const std::optional<Adjoint>& adjoint = states_[slot].adjoint;
    return adjoint ? adjoint->value : filled_like(*entries_[slot].node, 0);
  }

 private:
  struct State {
    bool is_active = false;  ///< whether it depends on a variable
    bool leads_to_pole = false;
    std::optional<Adjoint> adjoint;
  };

  static Tensor filled_like(const Node& node, double value) {
    return broadcast(number(node.dtype, value), node.shape);
  }

  static std::optional<Tensor> pullback(Node& node, const Tensor& adjoint, std::size_t k) {
    return node.op->pullback({adjoint, TensorAccess::share(node), node.operands, node.attributes},
                             k);
  }

  static Selection selection_of_operand(Node& node, const Selection& selection, std::size_t k) {
    using Kind = Selection::Kind;
    const Flow flow = node.op->flow;
    if (selection.kind == Kind::all && flow != Flow::selects) {
      return {};
    }
    if (selection.kind == Kind::unknown || flow == Flow::mixes) {
      return {Kind::unknown};
    }
    Tensor marks = selection.kind == Kind::all ? filled_like(node, 1) : selection.marks;
    if (flow == Flow::routes || flow == Flow::selects) {
      marks = pullback(node, marks, k).value();
    }
    return {Kind::marked, sum_to(std::move(marks), node.operands[k].shape())};
  }

  void pull_back(const Trace::Entry& entry, const Adjoint& adjoint) {
    Node& node = *entry.node;
    for (std::size_t k = 0; k < entry.arity; ++k) {
      State& operand = states_[entry.operands[k]];
      std::optional<Tensor> part =
          operand.is_active ? pullback(node, adjoint.value, k) : std::nullopt;
      if (!part) {
        continue;
      }
      if (node.op->flow == Flow::pole) {
        part = selected_part(std::move(*part), adjoint);
      }
      Adjoint contribution{sum_to(std::move(*part), node.operands[k].shape()), {}};
      if (operand.leads_to_pole) {
        contribution.selection = selection_of_operand(node, adjoint.selection, k);
      }
      accumulate(operand.adjoint, std::move(contribution));
    }
  }

  static void accumulate(std::optional<Adjoint>& total, Adjoint part) {
    if (total) {
      part.value = std::move(total->value) + std::move(part.value);
      part.selection = unite(std::move(total->selection), std::move(part.selection));
    }
    total = std::move(part);
  }

  std::span<const Trace::Entry> entries_;
  std::vector<State> states_;
};

}  // namespace

std::vector<Tensor> sweep(const Trace& trace, std::size_t variable_count) {
  Sweep sweep(trace, variable_count);
  sweep.run(trace.roots()[0]);
  std::vector<Tensor> gradients;
  gradients.reserve(variable_count);
  for (std::size_t slot = 0; slot < variable_count; ++slot) {
    gradients.push_back(sweep.gradient(slot));
  }
  return gradients;
}

}  // namespace switchback::detail
