// The end of the Scalar tape, where inlined arithmetic appends.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace switchback::detail {

/// One operation: the records that it used, and its slope along each. An operand that is a constant
/// is linked to the record itself.
struct ScalarRecord {
  /// Set in the first link of an inlined product and in the second of a quotient, whose second
  /// derivatives then follow from the slopes.
  static constexpr std::uint32_t curved = std::uint32_t{1} << 31U;

  [[nodiscard]] std::uint32_t operand(std::size_t side) const { return links[side] & ~curved; }
  [[nodiscard]] bool is_product() const { return (links[0] & curved) != 0; }
  [[nodiscard]] bool is_quotient() const { return (links[1] & curved) != 0; }

  std::array<std::uint32_t, 2> links;
  std::array<double, 2> slopes;
};

struct ScalarCursor {
  ScalarRecord* records = nullptr;
  std::uint64_t first_id = 0;  ///< of record 0
  std::uint64_t count = 0;
  /// Inlined code appends up to here. It is 0 when operations have to take the general way.
  std::uint64_t limit = 0;
  /// Whether the slopes of operations other than arithmetic are recorded as values too, so that
  /// they have slopes of their own.
  bool records_slopes = false;
};

/// That of this thread's outermost recording.
[[gnu::tls_model("initial-exec"),
  gnu::visibility("default")]] extern constinit thread_local ScalarCursor scalar_cursor;

}  // namespace switchback::detail
