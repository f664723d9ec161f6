#include "tape/sweep.hpp"

#include <optional>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/fold.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

Selection unite(Selection a, Selection b) {
  using Kind = Selection::Kind;
  if (a.kind == Kind::all || b.kind == Kind::all) {
    return {};
  }
  if (a.kind == Kind::unknown || b.kind == Kind::unknown) {
    return {Kind::unknown};
  }
  return {Kind::marked, std::move(a.marks) + std::move(b.marks), a.is_firm && b.is_firm};
}

/// Zeroes what a pole made of the elements that were not selected.
Tensor selected_part(Tensor contribution, const Adjoint& adjoint) {
  const auto& [kind, marks, is_firm] = adjoint.selection;
  if (kind == Selection::Kind::all) {
    return contribution;
  }
  if (kind == Selection::Kind::marked && is_firm) {
    return where(marks, std::move(contribution), 0);
  }
  return detail::apply(ops::if_selected, std::move(contribution),
                       kind == Selection::Kind::marked ? marks : adjoint.value);
}

class Sweep {
 public:
  explicit Sweep(const Trace& trace) : entries_(trace.entries()), states_(entries_.size()) {
    for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
      const Trace::Entry& entry = entries_[slot];
      State& state = states_[slot];
      state.is_active = entry.target != Target::none;
      state.leads_to_pole = entry.target == Target::earlier_value;  // for all that is known here
      for (const Slot operand : std::span(entry.operands.data(), entry.arity)) {
        if (states_[operand].is_active && entry.node->level != 0) {
          state.is_active = true;
          state.leads_to_pole = state.leads_to_pole || states_[operand].leads_to_pole ||
                                entry.node->op->flow == Flow::pole;
        }
      }
    }
  }

  void run(std::span<const Slot> roots, std::span<const std::optional<Adjoint>> seeds) {
    for (std::size_t i = 0; i < roots.size(); ++i) {
      if (const std::optional<Adjoint>& seed = seeds[i]) {
        accumulate(states_[roots[i]].adjoint, *seed);
      }
    }
    for (std::size_t slot = entries_.size(); slot-- > 0;) {
      std::optional<Adjoint>& adjoint = states_[slot].adjoint;
      if (states_[slot].is_active && adjoint && entries_[slot].arity != 0) {
        pull_back(entries_[slot], adjusted(std::move(*adjoint)));
        adjoint.reset();
      }
    }
  }

  [[nodiscard]] const std::optional<Adjoint>& adjoint(Slot slot) const {
    return states_[slot].adjoint;
  }

 private:
  struct State {
    bool is_active = false;  ///< whether it depends on a variable
    bool leads_to_pole = false;
    std::optional<Adjoint> adjoint;
  };

  static std::optional<Tensor> pullback(Node& node, const Tensor& adjoint, std::size_t k) {
    return node.op->pullback({adjoint, TensorAccess::share(node), node.operands, node.attributes},
                             k);
  }

  static Selection selection_of_operand(Node& node, const Selection& selection, std::size_t k) {
    using Kind = Selection::Kind;
    const Flow flow = node.op->flow;
    if (node.size == 0) {
      return {Kind::marked, filled_like(node_of(node.operands[k]), 0)};
    }
    const bool is_factor = flow == Flow::chains && (k == 1 || ZeroSlopesDeselect::holds());
    if (selection.kind == Kind::all && flow != Flow::selects && !is_factor) {
      return {};
    }
    if (selection.kind == Kind::unknown || flow == Flow::mixes) {
      return {Kind::unknown};
    }
    Tensor marks = selection.kind == Kind::all ? filled_like(node, 1) : selection.marks;
    if (flow == Flow::routes || flow == Flow::selects) {
      marks = pullback(node, marks, k).value();
    } else if (flow == Flow::spreads) {
      marks = broadcast(fold(ops::sum, std::move(marks), node.attributes.axes, Dims::keep),
                        node.operands[k].shape());
    } else if (is_factor) {
      marks = where(node.operands[1 - k], std::move(marks), 0);
    }
    return {Kind::marked, sum_to(std::move(marks), node.operands[k].shape()),
            selection.is_firm && !is_factor};
  }

  [[nodiscard]] Adjoint adjusted(Adjoint adjoint) const {
    if (observer_ != nullptr) {
      adjoint.value = std::get<Tensor>(observer_->adjust(adjoint.value));
    }
    return adjoint;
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
      if (observer_ != nullptr) {
        observer_->backward(link_of(node), k, adjoint.value, *part);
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
  Observer* observer_ = Tape::of_this_thread().observer();
};

}  // namespace

Tensor filled_like(const Node& node, double value) {
  return broadcast(number(node.dtype, value), node.shape);
}

Tensor Adjoint::marks() const {
  switch (selection.kind) {
    case Selection::Kind::all:
      return filled_like(node_of(value), 1);
    case Selection::Kind::marked:
      return selection.marks;
    default:
      return cast(value != 0, value.dtype());
  }
}

std::vector<std::optional<Adjoint>> sweep(const Trace& trace,
                                          std::span<const std::optional<Adjoint>> seeds) {
  Sweep sweep(trace);
  sweep.run(trace.roots(), seeds);
  std::vector<std::optional<Adjoint>> adjoints;
  for (const Slot target : trace.targets()) {
    adjoints.push_back(sweep.adjoint(target));
  }
  return adjoints;
}

}  // namespace switchback::detail
