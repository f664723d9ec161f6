// Results of code that the tape does not see: custom operations and checkpoints.
#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/tape/recording.hpp>

#include "tape/derivatives.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

Blocks join_tape(Barrier::Outside outside, Blocks results) {
  std::uint32_t level = 0;
  for (const Tensor& input : outside.inputs) {
    level = outer_level(level, node_of(input).level);
  }
  if (level == 0) {
    return results;
  }
  return Tape::of_this_thread().append(
      {.results = std::move(results),
       .outside = std::make_shared<Barrier::Outside>(std::move(outside))},
      level);
}

Tensor uncaptured(std::string_view name, const Tensor& result) {
  require_own_thread(node_of(result), name);
  if (node_of(result).level != 0) {
    throw Error(
        fmt::format("{}: the function captures a value that depends on the variables being "
                    "differentiated, whose gradient would be lost. Pass that value as an argument.",
                    name));
  }
  return constant_copy(result);
}

Blocks run_on_constants(const Stretch& stretch, Blocks inputs) {
  for (Tensor& input : inputs) {
    require_own_thread(node_of(input), "checkpoint");
    input = constant_copy(input);
  }
  const Recording scope;  // it frees the stretch's nodes
  Blocks results = stretch(inputs);
  for (Tensor& result : results) {
    result = uncaptured("checkpoint", result);
  }
  return results;
}

/// Recomputing may round differently, since it fuses differently, but no more than that.
void require_same_results(const Blocks& first, const Blocks& second) {
  bool is_same = first.size() == second.size();
  for (std::size_t i = 0; is_same && i < first.size(); ++i) {
    const double tolerance = first[i].dtype() == DType::float32 ? 1e-5 : 1e-12;
    const auto differs = [&] {
      return sum(abs(first[i] - second[i])) > tolerance * sum(abs(first[i]) + abs(second[i]));
    };
    is_same = first[i].shape() == second[i].shape() && !static_cast<bool>(differs());
  }
  if (!is_same) {
    throw Error(
        "checkpoint: the function gave another result when it was called again. It must depend "
        "only on its arguments and on what it captures by value.");
  }
}

Blocks pull_back_stretch(const Stretch& stretch, const Blocks& adjoints, const Blocks& results,
                         Blocks inputs) {
  Recording recording;
  const Blocks variables = recording.watch(inputs);
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    inputs[k] = is_floating(inputs[k].dtype()) ? variables[k] : inputs[k];
  }
  const Blocks again = stretch(inputs);
  require_same_results(results, again);
  return recording.differentiate(weighted_sum("checkpoint", again, adjoints), Wanted::gradients)
      .gradients;
}

}  // namespace

Tensor record_custom(std::string name, Blocks inputs, Tensor result, OutsidePullback pullback) {
  DType widest = DType::boolean;
  for (const Tensor& input : inputs) {
    widest = std::max(widest, input.dtype());
  }
  result = uncaptured(name, cast(std::move(result), is_floating(widest) ? widest : DType::float64));
  return join_tape({std::move(name), std::move(inputs), std::move(pullback)},
                   {std::move(result)})[0];
}

Blocks record_checkpoint(Stretch stretch, Blocks inputs) {
  if (Tape::of_this_thread().observer() != nullptr) {
    return stretch(inputs);
  }
  Blocks results = run_on_constants(stretch, inputs);
  auto pullback = [stretch = std::move(stretch)](const Blocks& adjoints, const Blocks& first,
                                                 const Blocks& at) {
    return pull_back_stretch(stretch, adjoints, first, at);
  };
  return join_tape({"checkpoint", std::move(inputs), std::move(pullback)}, std::move(results));
}

}  // namespace switchback::detail
