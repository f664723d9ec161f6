#include "tape/pieces.hpp"

#include <algorithm>

#include "engine/schedule.hpp"

namespace switchback::detail {
namespace {

/// Whether planning the trace at once could take many times as long as running it.
bool is_long(const Node& root, const Reach& reach) {
  constexpr std::uint16_t long_chain = 256;
  constexpr std::uint64_t long_stretch = 2048;
  return root.uncomputed_chain >= long_chain ||
         (root.sequence > reach.boundary && root.sequence - reach.boundary >= long_stretch);
}

/// Whether the operations before `start` are those that `nodes` end with.
bool repeats(std::span<Node* const> nodes, std::size_t start) {
  constexpr std::size_t compared = 32;
  return start >= compared && nodes[start - 1]->op == nodes.back()->op &&
         std::ranges::equal(nodes.first(start).last(compared), nodes.last(compared), {}, &Node::op,
                            &Node::op);
}

}  // namespace

std::optional<Pieces> Pieces::of(std::span<Node* const> roots, const Reach& reach) {
  if (std::ranges::none_of(roots, [&](const Node* root) { return is_long(*root, reach); }) ||
      current_engine() == Engine::reference) [[likely]] {
    return std::nullopt;
  }
  Pieces pieces(reach);
  for (Node* root : roots) {
    pieces.demand(*root);
  }
  if (pieces.demanded_.empty() || Pieces(reach).find_start(pieces.up_to_latest_demand()) == 0) {
    return std::nullopt;
  }
  return pieces;
}

void Pieces::demand(Node& node) {
  if (goes_through(node, whole_)) {
    demanded_.push_back(&node);
    std::ranges::push_heap(demanded_, {}, &Node::sequence);
  }
}

bool Pieces::next() {
  roots_.clear();
  if (demanded_.empty()) {
    return false;
  }
  const std::span nodes = up_to_latest_demand();
  reach_.first_traced = nodes[find_start(nodes)]->sequence;
  while (!demanded_.empty() && demanded_.front()->sequence >= reach_.first_traced) {
    if (roots_.empty() || roots_.back() != demanded_.front()) {
      roots_.push_back(demanded_.front());
    }
    std::ranges::pop_heap(demanded_, {}, &Node::sequence);
    demanded_.pop_back();
  }
  return true;
}

std::span<Node* const> Pieces::up_to_latest_demand() const {
  const std::span nodes = Tape::of_this_thread().nodes();
  return {nodes.begin(),
          std::ranges::upper_bound(nodes, demanded_.front()->sequence, {}, &Node::sequence)};
}

/// A piece is whole turns of a loop if it can be. It starts amid small operations, since large
/// ones gain from sharing their tiles and take longer to run than to plan.
std::size_t Pieces::find_start(std::span<Node* const> nodes) {
  if (period_ != 0 && nodes.size() > 2 * period_ && repeats(nodes, nodes.size() - period_)) {
    return nodes.size() - period_;
  }
  std::size_t small_run = 0;
  std::size_t start = nodes.size();
  while (start > 0 && nodes.size() - start < longest) {
    --start;
    small_run = nodes[start]->size < fewest_tiled_elements ? small_run + 1 : 0;
    const bool may_start = small_run >= shortest || nodes.size() - start >= longest / 2;
    if (may_start && repeats(nodes, start)) {
      period_ = nodes.size() - start;
      stride_ = std::max(shortest, period_ / 2);
      return start;
    }
    if (small_run == 4 * stride_) {
      start += 3 * stride_;
      stride_ *= 2;
      return start;
    }
  }
  return start;
}

}  // namespace switchback::detail
