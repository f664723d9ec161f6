// The whole reverse sweep: from the result back to the variables, barrier by barrier.
#include "tape/reverse.hpp"

#include <fmt/format.h>

#include <map>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/reduction.hpp>

#include "ops/internal.hpp"
#include "tape/scalar_sweep.hpp"
#include "tape/segment.hpp"

namespace switchback::detail {
namespace {

/// Adjoints are constants, computed by plans.
struct Numeric {
  using ScalarSweep = NumericScalarSweep;

  static ScalarSweep scalar_sweep(Tape& tape, std::uint64_t /*first_sequence*/) {
    return ScalarSweep(tape);
  }
  static void sweep(const Segment& segment, const Receiver& receive) {
    sweep_by_plan(segment, receive);
  }
  static Tensor operand(const Tensor& tensor) { return constant_copy(tensor); }

  /// Computes what `make` records, and frees its nodes at once.
  template <class Make>
  static Blocks finish(Make make) {
    const Recording scope;
    Blocks tensors = make();
    for (Tensor& tensor : tensors) {
      tensor = constant_copy(tensor);
    }
    return tensors;
  }
};

/// Adjoints are recorded, for an outer recording to differentiate.
struct Symbolic {
  using ScalarSweep = SymbolicScalarSweep;

  static ScalarSweep scalar_sweep(Tape& tape, std::uint64_t first_sequence) {
    return {tape, first_sequence};
  }
  static void sweep(const Segment& segment, const Receiver& receive) {
    sweep_symbolically(segment, receive);
  }
  static Tensor operand(const Tensor& tensor) { return tensor; }

  template <class Make>
  static Blocks finish(Make make) {
    return make();
  }
};

/// The rules are applied one by one for an observer to see, but outside code gets constants.
struct Observed : Symbolic {
  static Tensor operand(const Tensor& tensor) { return constant_copy(tensor); }
};

/// What a pullback from outside returned, checked against its inputs and in their types.
Blocks fitted(Blocks adjoints, const Barrier::Outside& outside) {
  if (adjoints.size() != outside.inputs.size()) {
    throw Error(fmt::format(
        "the pullback of {} returned {} adjoints for {} inputs. Return a tuple with one for each.",
        outside.name, adjoints.size(), outside.inputs.size()));
  }
  for (std::size_t k = 0; k < adjoints.size(); ++k) {
    const Tensor& input = outside.inputs[k];
    if (node_of(input).level != 0 && adjoints[k].shape() != input.shape()) {
      throw Error(fmt::format(
          "the pullback of {} returned the shape {} for input {}, which has the shape {}. An "
          "adjoint has the shape of its input: sum over the axes that were broadcast.",
          outside.name, to_string(adjoints[k].shape()), k + 1, to_string(input.shape())));
    }
    adjoints[k] = cast(std::move(adjoints[k]), input.dtype());
  }
  return adjoints;
}

/// A pullback is linear in its adjoint, so a constant other than zero has lost that dependence.
void require_linked(const Tensor& part, const Tensor& adjoint, const Barrier::Outside& outside) {
  if (node_of(adjoint).level != 0 && node_of(part).level == 0 && static_cast<bool>(any(part))) {
    throw Error(
        fmt::format("the pullback of {} ignores or detaches its adjoint, so it cannot give this "
                    "derivative. Write it with tensor operations.",
                    outside.name));
  }
}

template <class Mode>
class Reverse {
 public:
  Reverse(Tape& tape, std::uint64_t first_sequence, std::span<const Tensor> variables)
      : tape_(tape),
        first_sequence_(first_sequence),
        variables_(variables),
        gradients_(variables.size()),
        scalars_(Mode::scalar_sweep(tape, first_sequence)),
        next_barrier_(tape.barriers().size()),
        next_read_(tape.scalars().reads().size()) {}

  std::vector<Tensor> run(Node& result, Wanted wanted) && {
    std::optional<Barrier> barrier = previous_barrier(result.sequence);
    if (result.op != nullptr && result.variable == 0) {
      const bool computes = wanted == Wanted::value_and_gradients && result.elements() == nullptr;
      sweep_segment({std::array{&result}, {}, reach(barrier), computes});
    } else {
      const Tensor one = Tensor::generate<double>(result.shape, [](auto all) { all[0] = 1; });
      receive(result, {cast(one, result.dtype), cast(one, result.dtype)});
    }
    while (barrier) {
      pull_back(*barrier);
      barrier = previous_barrier(barrier->sequence);
      scalars_.run_back_to(barrier ? &*barrier : nullptr);
      collect_reads(reach(barrier).boundary);
      sweep_waiting(reach(barrier));
    }
    return take_gradients();
  }

 private:
  /// What has arrived so far for a tensor in an earlier segment.
  struct Waiting {
    Tensor tensor;
    std::optional<Passed> whole;
    Mode::ScalarSweep::Elements elements;  ///< from Scalars that were read out of it
  };

  [[nodiscard]] bool is_active(const Node& node) const {
    return node.level != 0 && node.sequence >= first_sequence_;
  }

  [[nodiscard]] Reach reach(const std::optional<Barrier>& barrier) const {
    return {first_sequence_, barrier ? barrier->sequence + 1 : first_sequence_};
  }

  /// A copy, since pullbacks may add barriers.
  std::optional<Barrier> previous_barrier(std::uint64_t before) {
    while (next_barrier_ > 0 && tape_.barriers()[next_barrier_ - 1].sequence >= first_sequence_) {
      const Barrier& barrier = tape_.barriers()[--next_barrier_];
      const bool matters = std::same_as<Mode, Symbolic> || barrier.level == tape_.depth();
      if (matters && barrier.sequence < before) {
        return barrier;
      }
    }
    return std::nullopt;
  }

  static void accumulate(std::optional<Passed>& total, Passed part) {
    if (total) {
      Blocks sums = Mode::finish(
          [&] { return Blocks{total->value + part.value, total->marks + part.marks}; });
      part = {std::move(sums[0]), std::move(sums[1])};
    }
    total = std::move(part);
  }

  Waiting& waiting_for(Node& node) {
    Waiting& waiting = waiting_[node.sequence];
    waiting.tensor = TensorAccess::share(node);
    return waiting;
  }

  void receive(Node& node, Passed adjoint) {
    if (node.variable != 0) {
      accumulate(gradients_[node.variable - 1], {std::move(adjoint.value)});
    } else {
      accumulate(waiting_for(node).whole, std::move(adjoint));
    }
  }

  void sweep_segment(const Segment& segment) {
    Mode::sweep(segment, [this](Node& node, Passed adjoint) { receive(node, std::move(adjoint)); });
  }

  void collect_reads(std::uint64_t boundary) {
    for (; next_read_ > 0 && tape_.scalars().reads()[next_read_ - 1].sequence >= boundary;
         --next_read_) {
      const ScalarTape::Read& read = tape_.scalars().reads()[next_read_ - 1];
      if (Node& source = node_of(read.source); is_active(source)) {
        Waiting& waiting = waiting_for(source);
        scalars_.collect(read, waiting.elements);
        if (!waiting.whole && waiting.elements.empty()) {
          waiting_.erase(source.sequence);
        }
      }
    }
  }

  static Passed total_of(Waiting waiting) {
    if (!waiting.elements.empty()) {
      const Tensor& like = waiting.tensor;
      auto [value, marks] = Mode::ScalarSweep::as_tensors(waiting.elements, like.shape());
      accumulate(waiting.whole,
                 {cast(std::move(value), like.dtype()), cast(std::move(marks), like.dtype())});
    }
    return std::move(waiting.whole).value();
  }

  /// Sweeps from the tensors after the boundary. Only variables and barriers' results are left.
  void sweep_waiting(Reach reach) {
    std::vector<Node*> roots;
    std::vector<Passed> seeds;
    for (auto entry = waiting_.lower_bound(reach.boundary); entry != waiting_.end();) {
      Node& node = node_of(entry->second.tensor);
      if (node.op == nullptr || node.variable != 0) {
        ++entry;
        continue;
      }
      roots.push_back(&node);
      seeds.push_back(total_of(std::move(entry->second)));
      entry = waiting_.erase(entry);
    }
    if (!roots.empty()) {
      sweep_segment({roots, seeds, reach});
    }
  }

  std::optional<Passed> take_waiting(const Tensor& tensor) {
    auto entry = waiting_.extract(node_of(tensor).sequence);
    return entry ? std::optional(total_of(std::move(entry.mapped()))) : std::nullopt;
  }

  void pull_back(const Barrier& barrier) {
    if (barrier.outside) {
      pull_back_outside(barrier);
    } else if (const std::optional<Passed> adjoint = take_waiting(barrier.results[0])) {
      pull_back_stack(barrier, *adjoint);
    }
  }

  void pull_back_stack(const Barrier& barrier, const Passed& adjoint) {
    const std::vector<Scalar> values = scalars(adjoint.value);
    const std::vector<Scalar> marks = scalars(detach(adjoint.marks));
    for (std::size_t i = 0; i < values.size(); ++i) {
      scalars_.add(barrier.scalars[i], {values[i], marks[i] != 0});
    }
    if (Observer* observer = tape_.observer()) {
      const Link link = link_of(barrier);
      for (std::size_t i = 0; i < values.size(); ++i) {
        observer->backward(link, i, values[i], values[i]);
      }
    }
  }

  void pull_back_outside(const Barrier& barrier) {
    const Barrier::Outside& outside = *barrier.outside;
    std::vector<std::optional<Passed>> arrived;
    arrived.reserve(barrier.results.size());
    for (const Tensor& result : barrier.results) {
      arrived.push_back(take_waiting(result));
    }
    if (std::ranges::none_of(arrived, &std::optional<Passed>::has_value)) {
      return;
    }
    const Blocks parts = Mode::finish([&] {
      Blocks adjoints;
      Blocks results;
      Blocks inputs(outside.inputs.size());
      for (std::size_t i = 0; i < arrived.size(); ++i) {
        adjoints.push_back(arrived[i] ? Mode::operand(arrived[i]->value)
                                      : filled_like(node_of(barrier.results[i]), 0));
        results.push_back(Mode::operand(barrier.results[i]));
      }
      std::ranges::transform(outside.inputs, inputs.begin(), Mode::operand);
      Blocks returned = fitted(outside.pullback(adjoints, results, inputs), outside);
      for (std::size_t k = 0; k < inputs.size() && adjoints.size() == 1; ++k) {
        if (node_of(inputs[k]).level != 0) {
          require_linked(returned[k], adjoints[0], outside);
        }
      }
      return returned;
    });
    for (std::size_t k = 0; k < parts.size(); ++k) {
      if (Node& input = node_of(outside.inputs[k]); is_active(input)) {
        if (Observer* observer = tape_.observer()) {
          observer->backward(link_of(barrier), k, arrived[0].value().value, parts[k]);
        }
        // The selection cannot be followed through outside code, so zero wins.
        const auto marks = [&] {
          return Blocks{Adjoint{parts[k], {Selection::Kind::unknown}}.marks()};
        };
        receive(input, {parts[k], input.variable != 0 ? Tensor() : Mode::finish(marks)[0]});
      }
    }
  }

  std::vector<Tensor> take_gradients() {
    std::vector<Tensor> gradients;
    gradients.reserve(variables_.size());
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      if (std::optional<Passed> read = take_waiting(variables_[i])) {
        accumulate(gradients_[i], {std::move(read->value)});
      }
      gradients.push_back(gradients_[i] ? std::move(gradients_[i].value().value)
                                        : filled_like(node_of(variables_[i]), 0));
    }
    return gradients;
  }

  Tape& tape_;
  std::uint64_t first_sequence_;
  std::span<const Tensor> variables_;
  std::vector<std::optional<Passed>> gradients_;
  std::map<std::uint64_t, Waiting> waiting_;  ///< by sequence
  Mode::ScalarSweep scalars_;
  std::size_t next_barrier_;
  std::size_t next_read_;
};

}  // namespace

std::vector<Tensor> reverse_sweep(Tape& tape, std::uint64_t first_sequence,
                                  std::span<const Tensor> variables, Node& result, Wanted wanted) {
  if (result.level == 0 || result.sequence < first_sequence) {
    std::vector<Tensor> zeros;
    for (const Tensor& variable : variables) {
      zeros.push_back(filled_like(node_of(variable), 0));
    }
    return zeros;
  }
  if (result.level < tape.depth()) {
    return Reverse<Symbolic>(tape, first_sequence, variables).run(result, wanted);
  }
  if (tape.observer() != nullptr) {
    return Reverse<Observed>(tape, first_sequence, variables).run(result, wanted);
  }
  return Reverse<Numeric>(tape, first_sequence, variables).run(result, wanted);
}

}  // namespace switchback::detail
