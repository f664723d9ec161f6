#include "driver/batches.hpp"

#include <algorithm>
#include <numeric>
#include <switchback/ops/random.hpp>

namespace switchback::detail {

Batches::Batches(std::size_t examples, const BatchOptions& options)
    : order_(examples),
      size_(std::min(options.batch_size, examples)),
      sampling_(options.sampling),
      seed_(options.seed) {}

std::size_t Batches::size_of(std::size_t batch) const {
  return std::min(size_, order_.size() - first_of(batch));
}

Rows Batches::draw(std::size_t batch) {
  if (const std::size_t epoch = batch / per_epoch(); ordered_epoch_ != epoch) {
    order_epoch(epoch);
  }
  return Rows(order_).subspan(first_of(batch), size_of(batch));
}

void Batches::state(Archive& archive) const {
  archive.match("number of examples", std::to_string(order_.size()));
  archive.match("batch_size", std::to_string(size_));
  archive.match("seed", std::to_string(seed_));
  archive.match("sampling", sampling_ == Sampling::shuffled ? "shuffled" : "with_replacement");
}

void Batches::order_epoch(std::size_t epoch) {
  // So far apart that no epoch of one seed is that of a nearby seed.
  constexpr std::uint64_t epoch_stride = 0x9E3779B97F4A7C15;
  Random random(seed_ + epoch * epoch_stride);
  ordered_epoch_ = epoch;
  if (sampling_ == Sampling::shuffled) {
    std::ranges::iota(order_, std::int64_t{0});
    random.shuffle(order_);
    return;
  }
  for (std::int64_t& row : order_) {
    row = static_cast<std::int64_t>(random.below(order_.size()));
  }
}

}  // namespace switchback::detail
