#pragma once

#include <optional>
#include <switchback/optim/options.hpp>
#include <switchback/optim/problem.hpp>
#include <vector>

namespace switchback::detail {

/// The rows of batch 0, 1, 2, ..., counted through all epochs. They depend on nothing but the
/// options, so a run can resume at any batch.
class Batches {
 public:
  Batches(std::size_t examples, const BatchOptions& options);

  [[nodiscard]] std::size_t full_size() const { return size_; }
  [[nodiscard]] std::size_t per_epoch() const { return (order_.size() + size_ - 1) / size_; }
  /// An epoch's last batch takes what is left.
  [[nodiscard]] std::size_t size_of(std::size_t batch) const;
  Rows draw(std::size_t batch);

  void state(Archive& archive) const;

 private:
  [[nodiscard]] std::size_t first_of(std::size_t batch) const {
    return batch % per_epoch() * size_;
  }
  void order_epoch(std::size_t epoch);

  std::vector<std::int64_t> order_;
  std::size_t size_;
  Sampling sampling_;
  std::uint64_t seed_;
  std::optional<std::size_t> ordered_epoch_;
};

}  // namespace switchback::detail
