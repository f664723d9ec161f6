// The records of Scalar operations.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "tape/id_range.hpp"
#include "tape/scalar_rule.hpp"

namespace switchback::detail {

/// Where a Scalar's record is: with the outermost recording that it depends on.
struct ScalarPlace {
  std::uint32_t level = 0;  ///< 0 for a constant
  std::uint32_t index = 0;
};

/// Each recording has an array of slopes, which is all that a first derivative needs. While
/// recordings nest, the operations themselves are logged too, so that the inner sweep can be
/// recorded in turn.
class ScalarTape {
 public:
  /// Consecutive Scalars that are consecutive elements of a tensor.
  struct Read {
    Tensor source;
    std::size_t first_element;
    std::size_t count;
    std::uint64_t first_id;
    std::uint32_t level;
    std::uint64_t sequence;  ///< that of the next tensor node
  };

  struct Operation {
    const Op* op;
    Scalar result;
    ScalarOperands operands;
    std::uint32_t level;
    std::uint64_t sequence;
  };

  /// The records that hold a record's slopes as values; the record itself for a constant slope.
  struct Slopes {
    std::uint32_t record;
    std::array<std::uint32_t, 2> slopes;
  };

  ScalarTape() = default;
  ScalarTape(const ScalarTape&) = delete;
  ScalarTape& operator=(const ScalarTape&) = delete;
  ~ScalarTape();

  void begin_recording();
  void end_recording(std::uint64_t first_sequence) noexcept;

  /// Throws if `x` belongs to a live recording of another thread.
  ScalarPlace place(Scalar x);

  Scalar record(const Op& op, const ScalarOperands& operands, std::uint64_t sequence);
  /// Returns the id of the first Scalar.
  std::uint64_t record(Read read);

  std::uint64_t count(std::uint32_t level) { return cursor(level).count; }
  /// How many records `level` had when the innermost recording began.
  [[nodiscard]] std::uint64_t count_at_start(std::uint32_t level) const;
  const ScalarRecord* records(std::uint32_t level) { return cursor(level).records; }
  /// Whether a record's slope is a true pole or outside the domain, where a zero adjoint does not
  /// win.
  [[nodiscard]] bool is_pole(std::uint32_t level, std::uint64_t index, std::size_t side) const;

  [[nodiscard]] const std::vector<Read>& reads() const { return reads_; }
  [[nodiscard]] const std::vector<Operation>& log() const { return log_; }
  /// Records the slopes of `result`, whose record's two sides stand for the operands `linked`.
  void record_slopes(const Op& op, Scalar result, const ScalarOperands& operands,
                     std::array<std::size_t, 2> linked);
  [[nodiscard]] const std::vector<Slopes>& recorded_slopes() const { return slopes_; }

  /// Memory for a sweep of `level`, kept between calls.
  std::vector<double>& adjoints(std::uint32_t level) { return levels_[level - 1].adjoints; }

 private:
  struct Level {
    IdRange ids;
    ScalarCursor cursor;  ///< unused at level 1, whose cursor inlined code must see
    std::uint64_t capacity = 0;
    std::vector<std::uint64_t> poles;  ///< 2 index + side, ascending
    std::vector<std::uint64_t> outer_counts;
    std::vector<double> adjoints;
  };

  ScalarCursor& cursor(std::uint32_t level) {
    return level == 1 ? scalar_cursor : levels_[level - 1].cursor;
  }
  void reserve(std::uint32_t level, std::uint64_t more);
  void free_records(std::uint32_t level);
  void open_inlined_path();

  std::deque<Level> levels_;
  std::uint32_t depth_ = 0;
  std::vector<Read> reads_;
  std::vector<Operation> log_;
  std::vector<Slopes> slopes_;
};

}  // namespace switchback::detail
