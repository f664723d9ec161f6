#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/tape/recording.hpp>

#include "ops/internal.hpp"
#include "tape/reverse.hpp"

namespace switchback::detail {
namespace {

Tensor new_variable(Tape& tape, Tensor value) {
  if (!is_floating(value.dtype())) {
    value = cast<double>(std::move(value));
  }
  const Node& source = node_of(value);
  require_own_thread(source, "grad");
  if (source.level != 0) {
    return record(ops::identity, source.dtype, source.shape, {std::move(value)});
  }
  return tape.append_leaf(value, tape.depth());
}

}  // namespace

Recording::Recording() : tape_(Tape::of_this_thread()), first_node_(tape_.nodes().size()) {
  tape_.begin_recording();
  first_sequence_ = tape_.next_sequence();
}

Recording::~Recording() {
  for (const Tensor& variable : variables_) {
    node_of(variable).variable = 0;
  }
  variables_.clear();
  tape_.end_recording(first_node_, first_sequence_);
}

std::vector<Tensor> Recording::watch(std::vector<Tensor> blocks) {
  variables_.reserve(blocks.size());
  for (Tensor& block : blocks) {
    block = variables_.emplace_back(new_variable(tape_, std::move(block)));
    node_of(block).variable = static_cast<std::uint32_t>(variables_.size());
  }
  return blocks;
}

Derivatives Recording::differentiate(const Tensor& result, Wanted wanted) {
  require_one_number(result);
  Node& root = node_of(result);
  require_own_thread(root, "grad");
  Derivatives derivatives{{}, reverse_sweep(tape_, first_sequence_, variables_, root, wanted)};
  if (wanted == Wanted::value_and_gradients) {
    const bool depends_on_outer = root.level != 0 && root.level < tape_.depth();
    derivatives.value = depends_on_outer ? result : constant_copy(result);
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
