#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <switchback/tape/blocks.hpp>
#include <switchback/tape/scalar.hpp>
#include <vector>

namespace switchback::detail {

/// Tensors whose adjoints no plan can pass on: those made of Scalars, and the results of outside
/// code. The reverse sweep stops at each barrier, and so goes segment by segment. One with no
/// results only cuts a long recording.
struct Barrier {
  struct Outside {
    std::string name;
    std::vector<Tensor> inputs;
    OutsidePullback pullback;
  };

  std::vector<Tensor> results;
  std::vector<Scalar> scalars = {};  ///< the elements of the one result, if it is made of Scalars
  std::shared_ptr<const Outside> outside = nullptr;
  std::uint32_t level = 0;
  std::uint64_t sequence = 0;      ///< just before those of its results
  std::uint64_t scalar_count = 0;  ///< how many Scalar records its level had
};

/// When the recording at `depth` ends: drops its entries that no outer recording depends on.
template <class Entry>
void drop_own(std::vector<Entry>& entries, std::uint64_t first_sequence, std::uint32_t depth) {
  const auto first = std::ranges::lower_bound(entries, first_sequence, {}, &Entry::sequence);
  const auto is_own = [&](const Entry& entry) { return entry.level == depth; };
  entries.erase(std::remove_if(first, entries.end(), is_own), entries.end());
}

}  // namespace switchback::detail
