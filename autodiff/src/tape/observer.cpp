#include "tape/observer.hpp"

#include <switchback/tape/label.hpp>

#include "tape/tape.hpp"

namespace switchback::detail {

Link link_of(Node& node) {
  const auto operands = std::span(node.operands).first(node.op->arity);
  return {node.op->name, node.op, TensorAccess::share(node), {operands.begin(), operands.end()}};
}

Link link_of(const Barrier& barrier) {
  const Tensor& result = barrier.results[0];
  if (const auto& outside = barrier.outside) {
    return {outside->name, nullptr, result, {outside->inputs.begin(), outside->inputs.end()}};
  }
  return {"stack", nullptr, result, {barrier.scalars.begin(), barrier.scalars.end()}};
}

Link link_of(const Op& op, Scalar result, std::span<const Scalar> operands) {
  operands = operands.first(op.arity);
  return {op.name, &op, result, {operands.begin(), operands.end()}};
}

Observer::Observer() : previous_(Tape::of_this_thread().exchange_observer(this)) {}

Observer::~Observer() {
  Tape::of_this_thread().exchange_observer(previous_);
}

void attach_label(const Tensor& value, std::string_view name) {
  if (Observer* observer = Tape::of_this_thread().observer()) {
    observer->label(value, name);
  }
}

void attach_label(Scalar value, std::string_view name) {
  if (Observer* observer = Tape::of_this_thread().observer()) {
    observer->label(value, name);
  }
}

}  // namespace switchback::detail
