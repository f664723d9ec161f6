#include "tape/scalar_tape.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <switchback/error.hpp>

#include "tape/sweep.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {

constinit thread_local ScalarCursor scalar_cursor;

ScalarTape::~ScalarTape() {
  for (std::uint32_t level = 1; level <= levels_.size(); ++level) {
    free_records(level);
  }
}

void ScalarTape::free_records(std::uint32_t level) {
  std::free(std::exchange(cursor(level).records, nullptr));  // NOLINT(*-no-malloc): see reserve
  levels_[level - 1].capacity = 0;
  levels_[level - 1].adjoints = std::vector<double>();
}

void ScalarTape::open_inlined_path() {
  scalar_cursor.limit = depth_ == 1 ? levels_[0].capacity : 0;
}

void ScalarTape::begin_recording() {
  if (levels_.size() == depth_) {
    levels_.emplace_back();
  }
  Level& level = levels_[depth_];
  level.outer_counts.clear();
  for (std::uint32_t outer = 1; outer <= depth_; ++outer) {
    level.outer_counts.push_back(count(outer));
  }
  cursor(++depth_).first_id = level.ids.open();
  open_inlined_path();
}

void ScalarTape::end_recording(std::uint64_t first_sequence) noexcept {
  constexpr std::uint64_t kept_records = 1 << 23;
  constexpr std::size_t kept_entries = 1 << 20;
  Level& level = levels_[depth_ - 1];
  level.ids.close(std::exchange(cursor(depth_).count, 0));
  level.poles.clear();
  if (level.capacity > kept_records) {
    free_records(depth_);
  }
  drop_own(reads_, first_sequence, depth_);
  drop_own(log_, first_sequence, depth_);
  if (--depth_ <= 1) {
    log_.clear();
  }
  if (depth_ == 0) {
    scalar_cursor.records_slopes = false;
    slopes_.clear();
  }
  if (depth_ == 0 &&
      std::max({log_.capacity(), reads_.capacity(), slopes_.capacity()}) > kept_entries) {
    slopes_ = std::vector<Slopes>();
    log_ = std::vector<Operation>();
    reads_ = std::vector<Read>();
  }
  open_inlined_path();
}

void ScalarTape::reserve(std::uint32_t level, std::uint64_t more) {
  ScalarCursor& end = cursor(level);
  if (end.count + more <= levels_[level - 1].capacity) {
    return;
  }
  const std::uint64_t capacity = std::bit_ceil(std::max<std::uint64_t>(end.count + more, 1024));
  // realloc moves a large array by remapping its pages, so the tape never exists twice.
  void* records =
      capacity > IdRange::capacity
          ? nullptr
          : std::realloc(end.records, capacity * sizeof(ScalarRecord));  // NOLINT(*-no-malloc)
  if (records == nullptr) {
    throw Error(
        "the tape has no room for more Scalar operations; the limit is 2^31, if memory allows. "
        "Wrap stretches of the computation in sb::checkpoint.");
  }
  end.records = static_cast<ScalarRecord*>(records);
  levels_[level - 1].capacity = capacity;
  open_inlined_path();
}

ScalarPlace ScalarTape::place(Scalar x) {
  const std::uint64_t id = ScalarAccess::id(x);
  if (id == 0) {
    return {};
  }
  for (std::uint32_t level = 1; level <= depth_; ++level) {
    if (const std::uint64_t index = id - cursor(level).first_id; index < count(level)) {
      return {level, static_cast<std::uint32_t>(index)};
    }
  }
  const auto has_ended = [&](const Level& level) { return level.ids.has_ended(id); };
  if (std::ranges::none_of(levels_, has_ended) && IdRange::is_live_anywhere(id)) {
    throw Error(
        "this Scalar was made inside an objective that is running on another thread. Keep an "
        "objective's operations on its own thread, or pass sb::detach(value).");
  }
  return {};
}

Scalar ScalarTape::record(const Op& op, const ScalarOperands& operands, std::uint64_t sequence) {
  std::array<ScalarPlace, max_operands> places{};
  ScalarOperands constants;
  std::uint32_t level = 0;
  for (std::size_t k = 0; k < op.arity; ++k) {
    places[k] = place(operands[k]);
    constants[k] = detach(operands[k]);
    level = outer_level(level, places[k].level);
  }
  const double value = op.scalar->value(operands);
  if (level == 0 || op.pullback == nullptr) {
    return value;
  }

  reserve(level, 1);
  ScalarCursor& end = cursor(level);
  const auto index = static_cast<std::uint32_t>(end.count);
  ScalarRecord record{{index, index}, {0, 0}};
  const auto slope = [&](double adjoint, std::size_t k) {
    return op.scalar->pullback(adjoint, value, constants, k);
  };
  std::array<std::size_t, 2> linked{};
  std::size_t side = 0;
  for (std::size_t k = 0; k < op.arity; ++k) {
    const std::optional<Scalar> own = places[k].level == level ? slope(1, k) : std::nullopt;
    // What is not selected is not linked, so nothing behind it can matter.
    const bool is_factor = op.flow == Flow::chains && ZeroSlopesDeselect::holds();
    if (own && !((may_skip(op, k) || is_factor) && *own == 0)) {
      if (!std::isfinite(own->item()) && slope(0, k) != 0) {
        levels_[level - 1].poles.push_back(2 * end.count + side);
      }
      linked.at(side) = k;
      record.links.at(side) = places[k].index;
      record.slopes.at(side++) = own->item();
    }
  }
  end.records[index] = record;
  const Scalar result = ScalarAccess::make(value, end.first_id + end.count++);
  if (depth_ > 1) {
    log_.push_back({&op, result, operands, level, sequence});
  }
  if (scalar_cursor.records_slopes) {
    record_slopes(op, result, operands, linked);
  }
  return result;
}

void ScalarTape::record_slopes(const Op& op, Scalar result, const ScalarOperands& operands,
                               std::array<std::size_t, 2> linked) {
  const auto [level, index] = place(result);
  if (level != 1 || (!slopes_.empty() && slopes_.back().record == index)) {
    return;
  }
  Slopes recorded{index, {index, index}};
  scalar_cursor.records_slopes = false;
  for (std::size_t side = 0; side < linked.size(); ++side) {
    if (records(level)[index].operand(side) != index) {
      const ScalarPlace slope =
          place(op.scalar->pullback(1, result, operands, linked[side]).value());
      recorded.slopes[side] = slope.level == level ? slope.index : index;
    }
  }
  scalar_cursor.records_slopes = true;
  slopes_.push_back(recorded);
}

std::uint64_t ScalarTape::record(Read read) {
  reserve(read.level, read.count);
  ScalarCursor& end = cursor(read.level);
  read.first_id = end.first_id + end.count;
  for (std::size_t i = 0; i < read.count; ++i) {
    const auto index = static_cast<std::uint32_t>(end.count++);
    end.records[index] = {{index, index}, {0, 0}};
  }
  return reads_.emplace_back(std::move(read)).first_id;
}

std::uint64_t ScalarTape::count_at_start(std::uint32_t level) const {
  return level < depth_ ? levels_[depth_ - 1].outer_counts[level - 1] : 0;
}

bool ScalarTape::is_pole(std::uint32_t level, std::uint64_t index, std::size_t side) const {
  return std::ranges::binary_search(levels_[level - 1].poles, 2 * index + side);
}

}  // namespace switchback::detail
