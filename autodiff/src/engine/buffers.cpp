#include "engine/buffers.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "engine/memory.hpp"

namespace switchback::detail {
namespace {

/// Hands out offsets, the most recently freed first, since that memory is still in cache.
class Arena {
 public:
  std::size_t take(std::size_t bytes) {
    std::vector<std::size_t>& idle = idle_[size_class(bytes)];
    if (idle.empty()) {
      return std::exchange(size_, size_ + size_class(bytes));
    }
    const std::size_t offset = idle.back();
    idle.pop_back();
    return offset;
  }

  void give_back(std::size_t offset, std::size_t bytes) {
    idle_[size_class(bytes)].push_back(offset);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  /// Four classes for each power of two, so that arrays of similar sizes can share.
  static std::size_t size_class(std::size_t bytes) {
    return round_up(bytes, std::max(cache_line, std::bit_floor(bytes) / 4));
  }

  std::unordered_map<std::size_t, std::vector<std::size_t>> idle_;
  std::size_t size_ = 0;
};

/// The steps that run at one moment, as far as the lifetime of an array goes.
using Moment = SmallVector<std::span<Step>>;

/// Places the scratch or the shared arrays that a sequence of moments uses.
class Placer {
 public:
  Placer(std::size_t first_base, const std::vector<std::size_t>& sizes)
      : first_base_(first_base),
        sizes_(sizes),
        last_use_(sizes.size()),
        offsets_(sizes.size(), none) {}

  /// Returns the bytes needed.
  std::size_t place(const std::vector<Moment>& moments, bool scratch) {
    for (std::size_t time = 0; time < moments.size(); ++time) {
      visit(moments[time], scratch,
            [&](Address&, std::size_t buffer) { last_use_[buffer] = time; });
    }
    Arena arena;
    std::vector<std::size_t> dying;
    for (std::size_t time = 0; time < moments.size(); ++time) {
      if (moments[time].size() == 1) {
        overwrite_dying_operand(moments[time][0][0], time, scratch);
      }
      visit(moments[time], scratch, [&](Address& address, std::size_t buffer) {
        if (offsets_[buffer] == none) {
          offsets_[buffer] = arena.take(sizes_[buffer]);
        }
        if (last_use_[buffer] == time) {
          dying.push_back(buffer);
          last_use_[buffer] = none;
        }
        relocate(address);
      });
      for (const std::size_t buffer : dying) {
        arena.give_back(offsets_[buffer], sizes_[buffer]);
      }
      dying.clear();
    }
    return arena.size();
  }

  /// Points an address at its array's place, if that is in the workspace.
  void relocate(Address& address) const {
    if (address.base >= first_base_) {
      address.offset += static_cast<std::ptrdiff_t>(offsets_[address.base - first_base_]);
      address.base = Address::workspace;
    }
  }

 private:
  /// The array that an address is in, if it is of the kind being placed.
  [[nodiscard]] std::size_t buffer_of(const Address& address, bool scratch) const {
    const bool is_ours =
        address.base >= first_base_ && (address.counter == Counter::thread) == scratch;
    return is_ours ? address.base - first_base_ : none;
  }

  /// Working in place keeps fewer arrays in cache.
  void overwrite_dying_operand(const Step& step, std::size_t time, bool scratch) {
    const std::size_t result = buffer_of(step.arrays[0], scratch);
    for (std::size_t k = 1; k < step.arrays.size() && result != none && offsets_[result] == none;
         ++k) {
      const std::size_t operand = buffer_of(step.arrays[k], scratch);
      bool is_free =
          operand != none && last_use_[operand] == time && sizes_[operand] == sizes_[result];
      for (std::size_t other = 1; other < step.arrays.size(); ++other) {
        is_free = is_free &&
                  (step.matches_result[other] || step.arrays[other].base != step.arrays[k].base);
      }
      if (is_free) {
        offsets_[result] = offsets_[operand];
        last_use_[operand] = none;
      }
    }
  }

  template <class Visitor>
  void visit(const Moment& moment, bool scratch, Visitor visitor) const {
    for (const std::span<Step> steps : moment) {
      for (Step& step : steps) {
        for (Address& address : step.arrays) {
          if (const std::size_t buffer = buffer_of(address, scratch); buffer != none) {
            visitor(address, buffer);
          }
        }
      }
    }
  }

  std::size_t first_base_;
  const std::vector<std::size_t>& sizes_;
  std::vector<std::size_t> last_use_;
  std::vector<std::size_t> offsets_;
};

void append_each(std::vector<Moment>& moments, std::vector<Step>& steps) {
  for (Step& step : steps) {
    moments.push_back({std::span(&step, 1)});
  }
}

}  // namespace

Address Buffers::shared(std::size_t bytes) {
  sizes_.push_back(bytes);
  return {.base = static_cast<std::uint32_t>(first_base_ + sizes_.size() - 1)};
}

Address Buffers::scratch(std::size_t bytes) {
  return {.base = shared(bytes).base, .counter = Counter::thread};
}

void Buffers::place(Plan& plan) const {
  std::vector<Moment> moments;
  std::vector<Moment> tile_moments;
  for (auto& [steps, loop] : plan.phases) {
    append_each(moments, steps);
    moments.push_back({std::span(loop.opening), std::span(loop.body), std::span(loop.last_body)});
    append_each(tile_moments, loop.body);
    append_each(tile_moments, loop.last_body);
  }
  Placer placer(first_base_, sizes_);
  plan.shared_bytes = placer.place(moments, false);
  for (Phase& phase : plan.phases) {
    std::ranges::for_each(phase.loop.streams, [&](Address& stream) { placer.relocate(stream); });
    for (Clearing& clearing : phase.loop.clearings) {
      placer.relocate(clearing.start);
    }
  }
  plan.scratch_bytes = placer.place(tile_moments, true);
  for (const Moment& moment : tile_moments) {
    for (Address& address : moment[0][0].arrays) {
      if (address.counter == Counter::thread) {
        address.offset += static_cast<std::ptrdiff_t>(plan.shared_bytes);
        address.advance = static_cast<std::ptrdiff_t>(plan.scratch_bytes);
      }
    }
  }
}

}  // namespace switchback::detail
