#include "check/diagnosis/place.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace switchback::check {

namespace {

constexpr std::size_t most_names = 3;

/// Whether `is_inside` takes in every wrong slope and no right one. A slope of zero is right under
/// most mistakes, so it does not count.
template <class Inside>
bool separates(const Evidence& evidence, Inside is_inside) {
  const auto is_clearly_right = [&](const Clue& clue) {
    return is_inside(clue.index) && clue.claimed() != 0;
  };
  return std::ranges::all_of(evidence.first_wrong(), is_inside, &Clue::index) &&
         std::ranges::none_of(evidence.right, is_clearly_right);
}

/// A row or a column of one block.
std::optional<std::string> find_line(const Evidence& evidence, const BlockLayout::Block& block,
                                     const std::string& name) {
  const std::size_t first = evidence.first_wrong().front().index;
  for (std::size_t axis = 0; block.shape.size() == 2 && axis < 2; ++axis) {
    const auto line_of = [&](std::size_t index) {
      return element_index(block.shape, index - block.offset)[axis];
    };
    const auto is_in_line = [&](std::size_t index) {
      return &evidence.slopes.block_at(index) == &block && line_of(index) == line_of(first);
    };
    if (separates(evidence, is_in_line)) {
      return fmt::format("{} {} of {}", axis == 0 ? "row" : "column", line_of(first), name);
    }
  }
  return std::nullopt;
}

/// In a sample, a run has an end only where the block ends or the next slope was found right.
std::optional<std::string> find_run(const Evidence& evidence, const BlockLayout::Block& block,
                                    bool is_sample) {
  const std::size_t first = evidence.first_wrong().front().index;
  const std::size_t last = evidence.first_wrong().back().index;
  const auto is_right = [&](std::size_t index) {
    return std::ranges::binary_search(evidence.right, index, {}, &Clue::index);
  };
  const bool has_ends = (first == block.offset || is_right(first - 1)) &&
                        (last + 1 == block.offset + block.size || is_right(last + 1));
  if ((is_sample && !has_ends) ||
      !separates(evidence, [&](std::size_t index) { return first <= index && index <= last; })) {
    return std::nullopt;
  }
  return fmt::format("{} to {}", evidence.slopes.name(first), evidence.slopes.name(last));
}

std::optional<std::string> find_block(const Evidence& evidence, bool is_sample) {
  const Layout& slopes = evidence.slopes;
  const std::size_t block = slopes.block_of(evidence.first_wrong().front().index);
  if (block != slopes.block_of(evidence.first_wrong().back().index)) {
    return std::nullopt;
  }
  if (separates(evidence, [&](std::size_t index) { return slopes.block_of(index) == block; })) {
    return slopes.blocks().size() > 1 ? std::optional(slopes.block_name(block)) : std::nullopt;
  }
  const auto line = is_sample
                        ? std::nullopt
                        : find_line(evidence, slopes.blocks()[block], slopes.block_name(block));
  return line ? line : find_run(evidence, slopes.blocks()[block], is_sample);
}

}  // namespace

Place find_place(const Evidence& evidence, bool is_sample) {
  const std::span<const Clue> wrong = evidence.first_wrong();
  const std::size_t all = evidence.slopes.size();
  if (wrong.size() == all) {
    return {all == 1 ? "" : fmt::format("in {} slopes", all == 2 ? "both" : "all")};
  }
  if (const auto block = wrong.size() > 1 ? find_block(evidence, is_sample) : std::nullopt) {
    return {fmt::format("in one block, {}", *block), true};
  }
  if (wrong.size() > most_names) {
    return {is_sample ? fmt::format("in {} of {} sampled slopes", wrong.size(),
                                    wrong.size() + evidence.right.size())
                      : fmt::format("in {} of {} slopes", wrong.size(), all)};
  }
  std::vector<std::string> names;
  for (const Clue& clue : wrong) {
    names.push_back(evidence.slopes.name(clue.index));
  }
  return {fmt::format("in {}", fmt::join(names, " and "))};
}

}  // namespace switchback::check
