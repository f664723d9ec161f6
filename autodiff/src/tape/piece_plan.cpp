#include "tape/piece_plan.hpp"

#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>

#include "tape/node_pool.hpp"
#include "tape/sweep.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

AdjointForm form_of(const std::optional<Adjoint>& adjoint) {
  if (!adjoint) {
    return AdjointForm::none;
  }
  const auto& [kind, marks, is_firm] = adjoint->selection;
  if (kind == Selection::Kind::marked) {
    return is_firm ? AdjointForm::firmly_marked : AdjointForm::loosely_marked;
  }
  return kind == Selection::Kind::all ? AdjointForm::all : AdjointForm::unknown;
}

class PiecePlanner {
 public:
  explicit PiecePlanner(const Trace& trace) : trace_(trace), inputs_(trace.input_numbers()) {}

  Plan run(const Reach& reach, std::span<const RootUse> uses) && {
    const Tape::Sweeping sweeping;
    const std::size_t early_inputs = inputs_.size();
    const std::vector<std::optional<Adjoint>> seeds = take_roots(uses);
    const bool pauses = inputs_.size() != early_inputs;
    const std::size_t exported = outputs_.size();
    std::vector<std::uint8_t> forms = add_to_targets(sweep(trace_, seeds));

    const Trace both({}, outputs_, {.first_traced = reach.first_traced});
    Graph graph = both.graph(both.roots(), inputs_);
    graph.first_late_input = pauses ? early_inputs : none;
    graph.running_totals = outputs_.size() - exported;
    Plan plan = compile(graph, Engine::fused);
    plan.notes = std::move(forms);
    return plan;
  }

 private:
  /// A further input of the plan. Its elements are never read.
  Tensor new_input(const Node& like) {
    Node& node = *new_node(like.dtype, like.shape, like.size);
    alive_.push_back(TensorAccess::adopt(&node));
    node.data = node.number.data();
    inputs_.emplace(&node, inputs_.size());
    return alive_.back();
  }

  std::optional<Adjoint> seed_of(const Node& root, AdjointForm form) {
    if (!has_array(form)) {
      return form == AdjointForm::one ? std::optional(Adjoint{filled_like(root, 1), {}})
                                      : std::nullopt;
    }
    Adjoint seed{new_input(root), {}};
    if (has_marks(form)) {
      seed.selection = {Selection::Kind::marked, new_input(root),
                        form == AdjointForm::firmly_marked};
    } else if (form == AdjointForm::unknown) {
      seed.selection = {Selection::Kind::unknown};
    }
    return seed;
  }

  std::vector<std::optional<Adjoint>> take_roots(std::span<const RootUse> uses) {
    std::vector<std::optional<Adjoint>> seeds;
    for (std::size_t i = 0; i < uses.size(); ++i) {
      Node* root = trace_.entries()[trace_.roots()[i]].node;
      seeds.push_back(seed_of(*root, uses[i].seed));
      if (uses[i].is_exported) {
        outputs_.push_back(root);
      }
    }
    return seeds;
  }

  void add_running_total(const Node& target, const Tensor& term) {
    Tensor total = new_input(target) + cast(term, target.dtype);
    outputs_.push_back(&node_of(total));
    alive_.push_back(std::move(total));
  }

  std::vector<std::uint8_t> add_to_targets(std::span<const std::optional<Adjoint>> adjoints) {
    std::vector<std::uint8_t> forms;
    for (const Slot slot : trace_.targets()) {
      const std::optional<Adjoint>& adjoint = adjoints[forms.size()];
      const Node& target = *trace_.entries()[slot].node;
      forms.push_back(std::to_underlying(form_of(adjoint)));
      if (adjoint) {
        add_running_total(target, adjoint->value);
        if (has_marks(form_of(adjoint))) {
          add_running_total(target, adjoint->selection.marks);
        }
      }
    }
    return forms;
  }

  const Trace& trace_;
  InputNumbers inputs_;
  std::vector<Node*> outputs_;
  std::vector<Tensor> alive_;
};

}  // namespace

std::shared_ptr<const Plan> plan_of_piece(Trace& trace, const Reach& reach,
                                          std::span<const RootUse> uses) {
  Signature& signature = trace.signature(trace.roots(), Purpose::piece);
  for (const auto& [seed, is_exported] : uses) {
    signature.push_back(2U * std::to_underlying(seed) + (is_exported ? 1U : 0U));
  }
  signature.push_back(ZeroSlopesDeselect::holds() ? 1 : 0);
  return PlanCache::of_this_thread().find_or_make(
      signature, [&] { return PiecePlanner(trace).run(reach, uses); });
}

}  // namespace switchback::detail
