#pragma once

#include <atomic>
#include <cstdint>

namespace switchback::detail {

/// The ids of the Scalars of one thread's recordings at one depth. No id is ever given out twice,
/// and any thread can tell whether one belongs to a live recording.
class IdRange {
 public:
  /// The most ids that one recording may use.
  static constexpr std::uint64_t capacity = std::uint64_t{1} << 31U;

  IdRange();
  IdRange(const IdRange&) = delete;
  IdRange& operator=(const IdRange&) = delete;
  ~IdRange();

  /// Returns the first id of a new recording.
  std::uint64_t open();
  void close(std::uint64_t used);

  /// Whether `id` is known to come from a recording of this range that has ended.
  [[nodiscard]] bool has_ended(std::uint64_t id) const { return id >= block_ && id < next_; }

  static bool is_live_anywhere(std::uint64_t id);

 private:
  std::uint64_t block_ = 0;  ///< ids are taken from the process in blocks of twice the capacity
  std::uint64_t next_ = 0;
  std::atomic<std::uint64_t> live_ = 0;  ///< the first id of the live recording; 0 for none
};

}  // namespace switchback::detail
