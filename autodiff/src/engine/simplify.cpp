#include "engine/simplify.hpp"

#include <switchback/engine/basic_ops.hpp>
#include <unordered_map>

#include "engine/absorb_negations.hpp"
#include "engine/dimensions.hpp"
#include "engine/fuse_differences.hpp"
#include "engine/fuse_pairs.hpp"

namespace switchback::detail {
namespace {

constexpr Op add_axis{.name = "reshape", .kind = OpKind::reshape};

struct InstructionHash {
  std::size_t operator()(const Instruction& instruction) const {
    std::size_t hash = std::hash<const Op*>()(instruction.op);
    const auto mix = [&](std::uint64_t word) { hash = (hash ^ word) * 0x9E3779B97F4A7C15U; };
    mix(instruction.attributes.axes);
    mix(static_cast<std::uint64_t>(instruction.attributes.parameter));
    std::ranges::for_each(instruction.operands, mix);
    std::ranges::for_each(instruction.shape, mix);
    return hash;
  }
};

/// Builds a graph one instruction at a time, rewriting each in terms of what is already there.
/// Broadcasts and negations sink toward the outputs, where they tend to vanish.
class Rewriter {
 public:
  explicit Rewriter(std::size_t input_count) { graph_.input_count = input_count; }

  ValueId add(Instruction instruction) {
    switch (instruction.kind()) {
      case OpKind::identity:
        return instruction.operands[0];
      case OpKind::broadcast:
        return broadcast(instruction.operands[0], instruction.shape);
      case OpKind::reshape:
        return under_negation(std::move(instruction), &Rewriter::reshape);
      case OpKind::swap_axes:
        return swap_axes(std::move(instruction));
      case OpKind::map:
      case OpKind::cast:
        return elementwise(std::move(instruction));
      case OpKind::reduce:
        return reduce(std::move(instruction));
      case OpKind::matmul:
        return matmul(std::move(instruction));
      default:
        return intern(std::move(instruction));
    }
  }

  Graph finish(std::vector<ValueId> outputs) {
    graph_.outputs = std::move(outputs);
    return std::move(graph_);
  }

 private:
  ValueId intern(Instruction instruction) {
    const auto [entry, is_new] = known_.try_emplace(instruction, graph_.size());
    if (is_new) {
      graph_.instructions.push_back(std::move(instruction));
    }
    return entry->second;
  }

  /// The operand of `id` if it is an `op`, else `id` itself.
  [[nodiscard]] ValueId under(const Op& op, ValueId id) const {
    return graph_[id].op == &op ? graph_[id].operands[0] : id;
  }

  [[nodiscard]] bool is_one(ValueId id) const {
    const Instruction& value = graph_[id];
    return value.kind() == OpKind::literal &&
           value.attributes.parameter == literal_bytes(value.dtype, 1);
  }

  ValueId broadcast(ValueId id, Shape shape) {
    id = under(ops::broadcast, id);
    if (graph_[id].shape == shape) {
      return id;
    }
    return intern({&ops::broadcast, graph_[id].dtype, std::move(shape), {id}});
  }

  ValueId negate(ValueId id) {
    if (graph_[id].op == &ops::negate) {
      return graph_[id].operands[0];
    }
    return intern({&ops::negate, graph_[id].dtype, graph_[id].shape, {id}});
  }

  ValueId reshape(Instruction instruction) {
    const ValueId source = under(*instruction.op, instruction.operands[0]);
    const ValueId repeated = under(ops::broadcast, source);
    instruction.operands[0] = source;
    if (graph_[source].shape == instruction.shape) {
      return source;
    }
    if (graph_[repeated].shape.empty()) {
      return broadcast(repeated, instruction.shape);
    }
    if (repeated == source || !differ_by_unit_axes(graph_[source].shape, instruction.shape)) {
      return intern(std::move(instruction));
    }
    // Reshape what is repeated, then repeat it.
    const Shape& small = graph_[repeated].shape;
    const std::size_t added_axes = graph_[source].shape.size() - small.size();
    Shape shape = Shape::repeat(instruction.shape.size(), 1);
    for (const Dimension& loop : dimensions(graph_, instruction)) {
      shape[loop.axis[0]] = loop.axis[1] < added_axes ? 1 : small[loop.axis[1] - added_axes];
    }
    const ValueId inner = intern({instruction.op, instruction.dtype, shape, {repeated}});
    return broadcast(inner, instruction.shape);
  }

  ValueId swap_axes(Instruction instruction) {
    const Instruction& source = graph_[instruction.operands[0]];
    if (source.op == instruction.op && source.attributes == instruction.attributes) {
      return source.operands[0];
    }
    return intern(std::move(instruction));
  }

  ValueId elementwise(Instruction instruction) {
    const Shape full = std::exchange(instruction.shape, {});
    for (ValueId& operand : instruction.operands) {
      operand = under(ops::broadcast, operand);
      instruction.shape = broadcast_shapes(instruction.shape, graph_[operand].shape).value();
    }
    return broadcast(algebra(std::move(instruction)), full);
  }

  ValueId algebra(Instruction instruction) {
    const Op* op = instruction.op;
    if (op->kind == OpKind::cast) {
      return cast(std::move(instruction));
    }
    if (op == &ops::negate) {
      return negate(instruction.operands[0]);
    }
    if (op == &ops::add || op == &ops::subtract) {
      return add_or_subtract(std::move(instruction));
    }
    if (op == &ops::multiply || op == &ops::chain || op == &ops::divide) {
      return product(std::move(instruction));
    }
    return intern(std::move(instruction));
  }

  /// A predicate that goes to bool and back is used as it is.
  ValueId cast(Instruction instruction) {
    const Instruction& source = graph_[instruction.operands[0]];
    if (source.kind() == OpKind::cast) {
      const Instruction& origin = graph_[source.operands[0]];
      if (origin.op->typing == Typing::predicate && origin.dtype == instruction.dtype) {
        return source.operands[0];
      }
    }
    return intern(std::move(instruction));
  }

  ValueId add_or_subtract(Instruction instruction) {
    ValueId& a = instruction.operands[0];
    ValueId& b = instruction.operands[1];
    if (instruction.op == &ops::add && graph_[a].op == &ops::negate) {
      std::swap(a, b);
    }
    if (graph_[b].op == &ops::negate) {
      b = graph_[b].operands[0];
      instruction.op = instruction.op == &ops::add ? &ops::subtract : &ops::add;
    }
    return intern(std::move(instruction));
  }

  /// Or a quotient.
  ValueId product(Instruction instruction) {
    bool is_negated = false;
    for (ValueId& operand : instruction.operands) {
      if (graph_[operand].op == &ops::negate && graph_[operand].size() == instruction.size()) {
        operand = graph_[operand].operands[0];
        is_negated = !is_negated;
      }
    }
    const ValueId a = instruction.operands[0];
    const ValueId b = instruction.operands[1];
    if (a == b && instruction.op == &ops::multiply) {
      instruction.op = &ops::square;
      instruction.operands = {a};
    }
    const bool is_trivial = is_one(b) || (is_one(a) && instruction.op != &ops::divide);
    const ValueId result = is_trivial ? broadcast(is_one(b) ? a : b, instruction.shape)
                                      : intern(std::move(instruction));
    return is_negated ? negate(result) : result;
  }

  ValueId reduce(Instruction instruction) {
    return instruction.op == &ops::sum ? under_negation(std::move(instruction), &Rewriter::intern)
                                       : intern(std::move(instruction));
  }

  /// Builds f(-x) as -f(x).
  ValueId under_negation(Instruction linear, ValueId (Rewriter::*build)(Instruction)) {
    const ValueId given = std::exchange(linear.operands[0], under(ops::negate, linear.operands[0]));
    const bool is_negated = given != linear.operands[0];
    const ValueId result = (this->*build)(std::move(linear));
    return is_negated ? negate(result) : result;
  }

  ValueId matmul(Instruction product) {
    const ValueId a = product.operands[0];
    const ValueId b = product.operands[1];
    const bool is_outer =
        graph_[a].shape.size() > 1 && graph_[b].shape.size() > 1 && graph_[a].shape.back() == 1;
    // A lone term may be -0 where a sum is 0, which only an adjoint can ignore.
    if (is_outer && product.attributes.parameter != 0) {
      return terms_of(product, a, b);
    }
    return is_tiny_batch(product) ? spell_out(product) : intern(std::move(product));
  }

  /// a times b, element by element, as the matrix `product` multiplies them.
  ValueId terms_of(const Instruction& product, ValueId a, ValueId b) {
    const std::int64_t adjoint = product.attributes.parameter;
    if (adjoint == 2) {
      std::swap(a, b);
    }
    return elementwise({adjoint == 0 ? &ops::multiply : &ops::chain,
                        product.dtype,
                        broadcast_shapes(graph_[a].shape, graph_[b].shape).value(),
                        {a, b}});
  }

  /// Many products of matrices too small to fill a kernel's call.
  [[nodiscard]] bool is_tiny_batch(const Instruction& product) const {
    constexpr std::size_t longest_side = 4;
    constexpr std::size_t fewest = 16;
    return std::ranges::all_of(product.operands, [&](ValueId operand) {
      const Shape& shape = graph_[operand].shape;
      if (shape.size() < 3 || shape.size() == max_rank) {
        return false;
      }
      const std::size_t rows = shape[shape.size() - 2];
      return std::max(rows, shape.back()) <= longest_side &&
             graph_[operand].size() >= fewest * std::max(rows * shape.back(), 1UZ);
    });
  }

  /// The sum over k of a[..., i, k, :] b[..., :, k, j], whose lanes can run along the batch.
  ValueId spell_out(const Instruction& matrices) {
    const auto with_axis = [&](ValueId id, std::size_t from_end) {
      Shape shape = graph_[id].shape;
      shape.insert(shape.size() - from_end, 1);
      return reshape({&add_axis, matrices.dtype, shape, {id}});
    };
    const ValueId a = with_axis(matrices.operands[0], 0);
    const ValueId b = with_axis(matrices.operands[1], 2);
    const ValueId terms = terms_of(matrices, a, b);
    const std::size_t summed_axis = graph_[terms].shape.size() - 2;
    return reduce({&ops::sum,
                   matrices.dtype,
                   matrices.shape,
                   {terms},
                   {.axes = std::uint64_t{1} << summed_axis}});
  }

  Graph graph_;
  std::unordered_map<Instruction, ValueId, InstructionHash> known_;
};

Graph rewrite(const Graph& graph) {
  Rewriter rewriter(graph.input_count);
  std::vector<ValueId> new_ids;
  for (Instruction instruction : graph.instructions) {
    renumber(instruction.operands, new_ids);
    new_ids.push_back(rewriter.add(std::move(instruction)));
  }
  std::vector<ValueId> outputs = graph.outputs;
  renumber(outputs, new_ids);
  return rewriter.finish(std::move(outputs));
}

void drop_dead_values(Graph& graph) {
  std::vector<std::size_t> uses = graph.use_counts();
  for (ValueId id = graph.size(); id-- > 0;) {
    for (const ValueId operand : graph[id].operands) {
      uses[operand] -= uses[id] == 0 ? 1 : 0;
    }
  }
  std::vector<ValueId> new_ids(graph.size());
  std::size_t kept = 0;
  for (ValueId id = 0; id < graph.size(); ++id) {
    if (uses[id] != 0) {
      renumber(graph.instructions[id].operands, new_ids);
      std::swap(graph.instructions[kept], graph.instructions[id]);
      new_ids[id] = kept++;
    }
  }
  graph.instructions.resize(kept);
  renumber(graph.outputs, new_ids);
}

}  // namespace

Graph simplify(const Graph& graph) {
  Graph result = rewrite(graph);
  drop_dead_values(result);
  result = absorb_negations(std::move(result));
  // In the second round, sums take in the pairs of the first.
  for (int round = 0; round < 2; ++round) {
    fuse_pairs(result);
    drop_dead_values(result);
  }
  fuse_differences(result);
  drop_dead_values(result);
  return result;
}

}  // namespace switchback::detail
