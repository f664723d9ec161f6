#include "tape/segment.hpp"

#include <ranges>

#include "tape/sweep_in_pieces.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

std::vector<std::optional<Adjoint>> seeds_of(const Node& first_root,
                                             std::span<const Passed> seeds) {
  if (seeds.empty()) {
    return {Adjoint{filled_like(first_root, 1), {}}};
  }
  std::vector<std::optional<Adjoint>> adjoints;
  for (const auto& [value, marks] : seeds) {
    adjoints.emplace_back(Adjoint{value, {Selection::Kind::marked, marks, false}});
  }
  return adjoints;
}

Adjoint unselected_zeros(const Node& like) {
  const Tensor zeros = filled_like(like, 0);
  return {zeros, {Selection::Kind::marked, zeros}};
}

/// For each target its adjoint and, unless it is a variable, its marks.
std::vector<Tensor> record_outputs(const Trace& trace, const Segment& segment) {
  const Tape::Sweeping sweeping;
  const auto adjoints = sweep(trace, seeds_of(*segment.roots[0], segment.seeds));
  std::vector<Tensor> outputs;
  for (const auto& [slot, found] : std::views::zip(trace.targets(), adjoints)) {
    const Trace::Entry& entry = trace.entries()[slot];
    const Adjoint adjoint = found ? *found : unselected_zeros(*entry.node);
    outputs.push_back(adjoint.value);
    if (entry.target == Target::earlier_value) {
      outputs.push_back(adjoint.marks());
    }
  }
  return outputs;
}

void deliver(const Trace& trace, std::span<Tensor> outputs, const Receiver& receive) {
  auto output = outputs.begin();
  for (const Slot slot : trace.targets()) {
    const Trace::Entry& entry = trace.entries()[slot];
    Passed adjoint{std::move(*output++)};
    if (entry.target == Target::earlier_value) {
      adjoint.marks = std::move(*output++);
    }
    receive(*entry.node, std::move(adjoint));
  }
}

/// One plan for the forward and the backward pass, on the inputs of the forward trace.
Plan make_plan(const Trace& forward, const Segment& segment) {
  const std::vector<Tensor> adjoints = record_outputs(forward, segment);
  std::vector<Node*> outputs;
  if (segment.computes_result) {
    outputs.push_back(segment.roots[0]);
  }
  for (const Tensor& adjoint : adjoints) {
    outputs.push_back(&node_of(adjoint));
  }
  const Trace both({}, outputs);
  // Any other leaf is a number that a derivative rule made, and is the same on every call.
  return compile(both.graph(both.roots(), forward.input_numbers()), current_engine());
}

void sweep_at_once(const Segment& segment, const Reach& reach, const Receiver& receive) {
  // Each seed gets a node of its own, so that the plan has an input for each.
  std::vector<Tensor> leaves;
  std::vector<Passed> seeds;
  for (const auto& [value, marks] : segment.seeds) {
    seeds.push_back({constant_copy(value), constant_copy(marks)});
    leaves.insert(leaves.end(), {seeds.back().value, seeds.back().marks});
  }
  Trace trace(leaves, segment.roots, reach);
  Signature& signature = trace.signature(trace.roots(), Purpose::sweep);
  signature.push_back(4 * seeds.size() + (ZeroSlopesDeselect::holds() ? 2 : 0) +
                      (segment.computes_result ? 1 : 0));
  const std::shared_ptr<const Plan> plan = PlanCache::of_this_thread().find_or_make(signature, [&] {
    return make_plan(trace, {segment.roots, seeds, segment.reach, segment.computes_result});
  });
  const std::span<Tensor> outputs = trace.run(*plan);
  if (segment.computes_result) {
    segment.roots[0]->share_elements(node_of(outputs[0]));
  }
  deliver(trace, outputs.subspan(segment.computes_result ? 1 : 0), receive);
}

}  // namespace

void sweep_by_plan(const Segment& segment, const Receiver& receive) {
  Reach reach = segment.reach;
  reach.outermost_level = Tape::of_this_thread().depth();
  if (std::optional<Pieces> pieces = Pieces::of(segment.roots, reach)) {
    sweep_in_pieces(segment, *std::move(pieces), receive);
  } else {
    sweep_at_once(segment, reach, receive);
  }
}

void sweep_symbolically(const Segment& segment, const Receiver& receive) {
  const Trace trace({}, segment.roots, {segment.reach.first_active, segment.reach.boundary, false});
  std::vector<Tensor> outputs = record_outputs(trace, segment);
  deliver(trace, outputs, receive);
}

}  // namespace switchback::detail
