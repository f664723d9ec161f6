#include "tape/segment.hpp"

#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

std::vector<Adjoint> seeds_of(const Node& first_root, std::span<const Passed> seeds) {
  if (seeds.empty()) {
    return {{filled_like(first_root, 1), {}}};
  }
  std::vector<Adjoint> adjoints;
  for (const auto& [value, marks] : seeds) {
    adjoints.push_back({value, {Selection::Kind::marked, marks, false}});
  }
  return adjoints;
}

/// For each target its adjoint and, unless it is a variable, its marks.
std::vector<Tensor> record_outputs(const Trace& trace, const Segment& segment) {
  const Tape::Uncut uncut;  // segments that are alike then have sweeps that are alike
  const std::vector<Adjoint> adjoints = sweep(trace, seeds_of(*segment.roots[0], segment.seeds));
  auto adjoint = adjoints.begin();
  std::vector<Tensor> outputs;
  for (const Trace::Entry& entry : trace.entries()) {
    if (entry.target != Target::none) {
      outputs.push_back(adjoint->value);
      if (entry.target == Target::earlier_value) {
        outputs.push_back(adjoint->marks());
      }
      ++adjoint;
    }
  }
  return outputs;
}

void deliver(const Trace& trace, std::span<Tensor> outputs, const Receiver& receive) {
  auto output = outputs.begin();
  for (const Trace::Entry& entry : trace.entries()) {
    if (entry.target != Target::none) {
      Passed adjoint{std::move(*output++)};
      if (entry.target == Target::earlier_value) {
        adjoint.marks = std::move(*output++);
      }
      receive(*entry.node, std::move(adjoint));
    }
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
  const auto inputs = forward.input_numbers();
  // Any other leaf is a number that a derivative rule made, and is the same on every call.
  const auto input_of = [&](const Node& leaf) {
    const auto found = inputs.find(&leaf);
    return found == inputs.end() ? none : found->second;
  };
  return compile(both.graph(both.roots(), inputs.size(), input_of), current_engine());
}

}  // namespace

void sweep_by_plan(const Segment& segment, const Receiver& receive) {
  // Each seed gets a node of its own, so that the plan has an input for each.
  std::vector<Tensor> leaves;
  std::vector<Passed> seeds;
  for (const auto& [value, marks] : segment.seeds) {
    seeds.push_back({constant_copy(value), constant_copy(marks)});
    leaves.insert(leaves.end(), {seeds.back().value, seeds.back().marks});
  }
  Reach reach = segment.reach;
  reach.outermost_level = Tape::of_this_thread().depth();
  Trace trace(leaves, segment.roots, reach);
  const std::uint64_t purpose = 1 + 4 * seeds.size() + (ZeroSlopesDeselect::holds() ? 2 : 0) +
                                (segment.computes_result ? 1 : 0);
  const Signature& signature = trace.signature(trace.roots(), purpose);
  PlanCache& cache = PlanCache::of_this_thread();
  std::shared_ptr<const Plan> plan = cache.find(signature);
  if (!plan) {
    const Segment seeded{segment.roots, seeds, segment.reach, segment.computes_result};
    plan = cache.insert(signature, make_plan(trace, seeded));
  }
  const std::span<Tensor> outputs = trace.run(*plan);
  if (segment.computes_result) {
    segment.roots[0]->share_elements(node_of(outputs[0]));
  }
  deliver(trace, outputs.subspan(segment.computes_result ? 1 : 0), receive);
}

void sweep_symbolically(const Segment& segment, const Receiver& receive) {
  const Trace trace({}, segment.roots, {segment.reach.first_active, segment.reach.boundary, false});
  std::vector<Tensor> outputs = record_outputs(trace, segment);
  deliver(trace, outputs, receive);
}

}  // namespace switchback::detail
