#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/tape/recording.hpp>

#include "ops/internal.hpp"
#include "tape/evaluate.hpp"
#include "tape/sweep.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

Tensor new_variable(Tape& tape, Tensor value) {
  if (!is_floating(value.dtype())) {
    value = cast<double>(std::move(value));
  }
  Node& source = node_of(value);
  require_own_thread(source, "grad");
  if (source.level != 0) {
    return record(ops::identity, source.dtype, source.shape, {std::move(value)});
  }
  evaluate(source);
  Tensor variable = TensorAccess::adopt(new_node(source.dtype, source.shape));
  Node& node = node_of(variable);
  node.share_elements(source);
  node.level = tape.depth();
  tape.append(node);
  return variable;
}

/// One plan for the forward and the backward pass, on the inputs of the forward trace.
Plan plan_gradients(const Trace& forward, std::size_t variable_count, Wanted wanted) {
  const std::vector<Tensor> gradients = sweep(forward, variable_count);
  std::vector<Node*> outputs;
  if (wanted == Wanted::value_and_gradients) {
    outputs.push_back(forward.entries()[forward.roots()[0]].node);
  }
  for (const Tensor& gradient : gradients) {
    outputs.push_back(&node_of(gradient));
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

Recording::Recording()
    : tape_(Tape::of_this_thread()),
      first_node_(tape_.size()),
      first_sequence_(tape_.next_sequence()) {
  tape_.begin_recording();
}

Recording::~Recording() {
  variables_.clear();
  tape_.end_recording(first_node_);
}

std::vector<Tensor> Recording::watch(std::vector<Tensor> blocks) {
  for (Tensor& block : blocks) {
    block = new_variable(tape_, std::move(block));
  }
  variables_ = blocks;
  return blocks;
}

Derivatives Recording::differentiate(const Tensor& result, Wanted wanted) {
  require_one_number(result);
  Node& root = node_of(result);
  require_own_thread(root, "grad");
  if (root.level != 0 && root.level < tape_.depth()) {
    // An outer recording will differentiate these gradients, so they stay on the tape.
    const Trace trace(variables_, std::array{&root}, {first_sequence_, false});
    return {result, sweep(trace, variables_.size())};
  }
  if (root.recorder() == nullptr) {
    evaluate(root);
  }

  Trace trace(variables_, std::array{&root}, {first_sequence_, true});
  const std::uint64_t purpose = 1 + 2 * variables_.size() + static_cast<std::uint64_t>(wanted);
  const Signature& signature = trace.signature(trace.roots(), purpose);
  PlanCache& cache = PlanCache::of_this_thread();
  std::shared_ptr<const Plan> plan = cache.find(signature);
  if (!plan) {
    plan = cache.insert(signature, plan_gradients(trace, variables_.size(), wanted));
  }

  Derivatives derivatives{.value = {}, .gradients = trace.run(*plan)};
  if (wanted == Wanted::value_and_gradients) {
    derivatives.value = std::move(derivatives.gradients.front());
    derivatives.gradients.erase(derivatives.gradients.begin());
    if (root.elements() == nullptr) {
      root.share_elements(node_of(derivatives.value));  // in case the objective kept its result
    }
  }
  return derivatives;
}

void require_one_number(const Tensor& result) {
  if (result.size() != 1) {
    throw Error(
        fmt::format("the objective returned shape {}, but it must return one number. Reduce it "
                    "with sum or mean.",
                    to_string(result.shape())));
  }
}

}  // namespace switchback::detail
