#include "engine/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <switchback/error.hpp>
#include <utility>
#include <vector>

namespace switchback::detail {
namespace {

/// Below this, malloc reuses memory by itself.
constexpr std::size_t pooled_bytes = std::size_t{64} << 10U;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

struct Block {
  void* start;
  std::size_t bytes;
};

Block fresh_block(std::size_t bytes) {
  const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
  const Block block{std::aligned_alloc(alignment, round_up(bytes, alignment)), bytes};
  if (block.start == nullptr) {
    throw Error(
        fmt::format("there is no memory for an array of {:.3g} GB. Check for shapes such as (n, 1) "
                    "and (n), which broadcast to (n, n), or reduce the array before reading it.",
                    static_cast<double>(bytes) / 1e9));
  }
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) {
    madvise(block.start, bytes, MADV_HUGEPAGE);
  }
#endif
  return block;
}

class Pool {
 public:
  Pool() { idle_.reserve(max_blocks + 1); }

  Block take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto fits = [&](const Block& block) {
      return block.bytes >= bytes && block.bytes <= bytes + bytes / 4;
    };
    // The latest is the likeliest to be in cache.
    const auto found = std::ranges::find_last_if(idle_, fits).begin();
    if (found == idle_.end()) {
      return fresh_block(bytes);
    }
    const Block block = *found;
    idle_.erase(found);
    idle_bytes_ -= block.bytes;
    return block;
  }

  void give_back(Block block) noexcept {
    const std::scoped_lock lock(mutex_);
    idle_.insert(block.bytes > max_bytes ? idle_.begin() : idle_.end(), block);
    idle_bytes_ += block.bytes;
    while (idle_bytes_ > max_bytes || idle_.size() > max_blocks) {
      idle_bytes_ -= idle_.front().bytes;
      std::free(idle_.front().start);  // NOLINT(*-no-malloc, *-owning-memory)
      idle_.erase(idle_.begin());
    }
  }

 private:
  static constexpr std::size_t max_blocks = 64;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

  std::mutex mutex_;
  std::vector<Block> idle_;  ///< oldest first
  std::size_t idle_bytes_ = 0;
};

Pool& pool() {
  // Never destroyed, since static tensors may outlive it.
  static Pool& instance = *new Pool;
  return instance;
}

}  // namespace

std::shared_ptr<void> allocate_aligned(std::size_t bytes) {
  if (bytes >= pooled_bytes) {
    const Block block = pool().take(bytes);
    return {block.start, [block](void*) { pool().give_back(block); }};
  }
  std::size_t space = bytes + cache_line;
  auto owner = std::make_shared_for_overwrite<std::byte[]>(space);  // NOLINT(*-c-arrays)
  void* start = owner.get();
  std::align(cache_line, bytes, start, space);
  return {std::move(owner), start};
}

void* ScopedMemory::take(std::size_t bytes) {
  constexpr std::size_t largest_step = std::size_t{16} << 20U;
  bytes = round_up(std::max(bytes, 1UZ), cache_line);
  if (used_bytes_ + bytes > block_bytes_) {
    const std::size_t size =
        std::max(bytes, std::clamp(2 * block_bytes_, pooled_bytes, largest_step));
    blocks_.push_back(allocate_aligned(size));
    block_bytes_ = size;
    used_bytes_ = 0;
  }
  return static_cast<std::byte*>(blocks_.back().get()) +
         std::exchange(used_bytes_, used_bytes_ + bytes);
}

}  // namespace switchback::detail
