#include "tape/id_range.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace switchback::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<const IdRange*> ranges;
  std::atomic<std::uint64_t> next_block = 2 * IdRange::capacity;
};

Registry& registry() {
  // Never destroyed, since threads may end after it would be.
  static Registry& instance = *new Registry;
  return instance;
}

}  // namespace

IdRange::IdRange() {
  const std::scoped_lock lock(registry().mutex);
  registry().ranges.push_back(this);
}

IdRange::~IdRange() {
  const std::scoped_lock lock(registry().mutex);
  std::erase(registry().ranges, this);
}

std::uint64_t IdRange::open() {
  if (block_ == 0 || next_ - block_ >= capacity) {
    block_ = registry().next_block.fetch_add(2 * capacity);
    next_ = block_;
  }
  live_.store(next_, std::memory_order_release);
  return next_;
}

void IdRange::close(std::uint64_t used) {
  next_ += used;
  live_.store(0, std::memory_order_release);
}

bool IdRange::is_live_anywhere(std::uint64_t id) {
  const std::scoped_lock lock(registry().mutex);
  return std::ranges::any_of(registry().ranges, [&](const IdRange* range) {
    const std::uint64_t first = range->live_.load(std::memory_order_acquire);
    return first != 0 && id - first < capacity;
  });
}

}  // namespace switchback::detail
