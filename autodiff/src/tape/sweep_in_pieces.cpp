#include "tape/sweep_in_pieces.hpp"

#include <cstring>
#include <ranges>

#include "engine/memory.hpp"
#include "tape/evaluate.hpp"
#include "tape/piece_plan.hpp"

namespace switchback::detail {
namespace {

/// The arrays that pieces pass to each other for one node.
struct Handover {
  Node* node;
  void* value = nullptr;  ///< only if the node has no elements of its own
  void* adjoint = nullptr;
  void* marks = nullptr;
  AdjointForm form = AdjointForm::none;
  bool is_root = false;  ///< of some piece. If not, the segment begins at it.
};

struct Call {
  std::shared_ptr<const Plan> plan;
  std::size_t first_array;
  /// What it keeps from its forward run for its backward one. If null, it runs forward again.
  void* workspace;
};

Tensor copy_of(const void* elements, const Node& like) {
  void* copy = nullptr;
  Tensor tensor = TensorAccess::allocate(like.dtype, like.shape, copy);
  std::memcpy(copy, elements, like.bytes());
  return tensor;
}

class PiecewiseSweep {
 public:
  void seed(const Segment& segment) {
    if (segment.seeds.empty()) {
      Handover& result = handover_of(*segment.roots[0]);
      result.form = AdjointForm::one;
      if (segment.computes_result) {
        value_of(*result.node);
      }
    }
    for (const auto& [root, seed] : std::views::zip(segment.roots, segment.seeds)) {
      Handover& handover = expect(*root, AdjointForm::loosely_marked);
      std::memcpy(handover.adjoint, evaluate(node_of(seed.value)), root->bytes());
      std::memcpy(handover.marks, evaluate(node_of(seed.marks)), root->bytes());
    }
  }

  /// Lists the call of the present piece, and demands what it reads.
  void add(Pieces& pieces) {
    Trace trace({}, pieces.roots(), pieces.reach());
    uses_.clear();
    for (Node* root : pieces.roots()) {
      Handover& handover = handover_of(*root);
      handover.is_root = true;
      uses_.push_back({handover.form, handover.value != nullptr});
    }
    std::shared_ptr<const Plan> plan = plan_of_piece(trace, pieces.reach(), uses_);
    const std::size_t first_array = arrays_.size();
    list_inputs(trace, pieces);
    list_seeds(pieces.roots());
    list_outputs(trace, *plan, pieces.roots());
    void* workspace = kept_workspace(*plan);
    calls_.push_back({std::move(plan), first_array, workspace});
  }

  void run_calls() const {
    for (const Call& call : calls_ | std::views::reverse) {
      run_to_pause(*call.plan, arrays_of(call), call.workspace);
    }
    for (const Call& call : calls_) {
      if (call.workspace != nullptr) {
        resume(*call.plan, arrays_of(call), call.workspace);
      } else if (call.plan->pauses()) {
        run(*call.plan, arrays_of(call));
      }
    }
  }

  void deliver(const Segment& segment, const Receiver& receive) {
    if (segment.computes_result) {
      Node& result = *segment.roots[0];
      result.share_elements(node_of(copy_of(value_of(result), result)));
    }
    for (const Handover& handover : handovers_) {
      if (!handover.is_root && handover.form != AdjointForm::none) {
        receive(*handover.node, passed(handover));
      }
    }
  }

 private:
  static Passed passed(const Handover& handover) {
    const Node& node = *handover.node;
    Tensor value = copy_of(handover.adjoint, node);
    if (node.variable != 0) {
      return {std::move(value)};
    }
    if (has_marks(handover.form)) {
      return {std::move(value), copy_of(handover.marks, node)};
    }
    const bool is_all = handover.form == AdjointForm::all;
    const Adjoint adjoint{value, {is_all ? Selection::Kind::all : Selection::Kind::unknown}};
    return {std::move(value), constant_copy(adjoint.marks())};
  }

  /// A handover vouches for its node's number, so none is cleared.
  Handover& handover_of(Node& node) {
    if (node.handover >= handovers_.size() || handovers_[node.handover].node != &node) {
      node.handover = static_cast<std::uint32_t>(handovers_.size());
      handovers_.push_back({&node});
    }
    return handovers_[node.handover];
  }

  const void* value_of(Node& node) {
    if (const void* elements = node.elements()) {
      return elements;
    }
    void*& value = handover_of(node).value;
    value = value != nullptr ? value : memory_.take(node.bytes());
    return value;
  }

  /// Makes room for a term of the node's adjoint.
  Handover& expect(Node& node, AdjointForm term) {
    Handover& handover = handover_of(node);
    const auto provide = [&](void*& array) {
      if (array == nullptr) {
        array = std::memset(memory_.take(node.bytes()), 0, node.bytes());
      }
    };
    provide(handover.adjoint);
    if (has_marks(term)) {
      provide(handover.marks);
    }
    handover.form = std::max(handover.form, term);
    return handover;
  }

  void list_adjoint(const Handover& handover, AdjointForm form) {
    arrays_.push_back(handover.adjoint);
    if (has_marks(form)) {
      arrays_.push_back(handover.marks);
    }
  }

  void list_inputs(const Trace& trace, Pieces& pieces) {
    for (const Slot slot : trace.inputs()) {
      const Trace::Entry& entry = trace.entries()[slot];
      arrays_.push_back(value_of(*entry.node));
      if (entry.arity == 0 && entry.node->recorder() != nullptr) {
        pieces.demand(*entry.node);
      }
    }
  }

  void list_seeds(std::span<Node* const> roots) {
    for (Node* root : roots) {
      if (const Handover& handover = handover_of(*root); has_array(handover.form)) {
        list_adjoint(handover, handover.form);
      }
    }
  }

  /// The running totals are inputs too.
  void list_outputs(const Trace& trace, const Plan& plan, std::span<Node* const> roots) {
    const std::size_t first_total = arrays_.size();
    for (const auto& [slot, note] : std::views::zip(trace.targets(), plan.notes)) {
      if (const AdjointForm form{note}; form != AdjointForm::none) {
        list_adjoint(expect(*trace.entries()[slot].node, form), form);
      }
    }
    const std::size_t last_total = arrays_.size();
    for (Node* root : roots) {
      if (const void* value = handover_of(*root).value) {
        arrays_.push_back(value);
      }
    }
    for (std::size_t total = first_total; total < last_total; ++total) {
      arrays_.push_back(arrays_[total]);
    }
  }

  void* kept_workspace(const Plan& plan) {
    constexpr std::size_t most_kept = std::size_t{128} << 20U;
    const std::size_t bytes = workspace_bytes(plan);
    if (!plan.pauses() || kept_bytes_ + bytes > most_kept) {
      return nullptr;
    }
    kept_bytes_ += bytes;
    return memory_.take(bytes);
  }

  [[nodiscard]] std::span<const void* const> arrays_of(const Call& call) const {
    return std::span(arrays_).subspan(call.first_array,
                                      call.plan->input_count + call.plan->outputs.size());
  }

  std::vector<Call> calls_;  ///< latest piece first
  std::vector<const void*> arrays_;
  std::vector<Handover> handovers_;
  std::vector<RootUse> uses_;
  ScopedMemory memory_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace

void sweep_in_pieces(const Segment& segment, Pieces pieces, const Receiver& receive) {
  PiecewiseSweep sweep;
  sweep.seed(segment);
  while (pieces.next()) {
    sweep.add(pieces);
  }
  sweep.run_calls();
  sweep.deliver(segment, receive);
}

}  // namespace switchback::detail
