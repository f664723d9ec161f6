// The end of the Scalar tape, where inlined arithmetic appends.
#pragma once

#include <array>
#include <cstdint>

namespace switchback::detail {

/// One operation: the records that it used, and its slope along each. An operand that is a constant
/// is linked to the record itself.
struct ScalarRecord {
  std::array<std::uint32_t, 2> operands;
  std::array<double, 2> slopes;
};

struct ScalarCursor {
  ScalarRecord* records = nullptr;
  std::uint64_t first_id = 0;  ///< of record 0
  std::uint64_t count = 0;
  /// Inlined code appends up to here. It is 0 when operations have to take the general way.
  std::uint64_t limit = 0;
};

/// That of this thread's outermost recording.
[[gnu::tls_model("initial-exec"),
  gnu::visibility("default")]] extern constinit thread_local ScalarCursor scalar_cursor;

}  // namespace switchback::detail
