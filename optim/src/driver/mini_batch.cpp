// A run that sees a few examples at each step.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <switchback/error.hpp>
#include <switchback/ops/random.hpp>

#include "driver/run.hpp"
#include "require.hpp"

namespace switchback::detail {

namespace {

/// The rows of batch 0, 1, 2, ..., counted through all epochs.
class Batches {
 public:
  Batches(std::size_t examples, const BatchOptions& options)
      : order_(examples),
        size_(std::min(options.batch_size, examples)),
        sampling_(options.sampling),
        random_(options.seed) {
    std::iota(order_.begin(), order_.end(), std::int64_t{0});
  }

  [[nodiscard]] std::size_t full_size() const { return size_; }
  [[nodiscard]] std::size_t per_epoch() const { return (order_.size() + size_ - 1) / size_; }
  /// An epoch's last batch takes what is left.
  [[nodiscard]] std::size_t size_of(std::size_t batch) const {
    return std::min(size_, order_.size() - first_of(batch));
  }

  /// Each batch must be drawn once, in order.
  Rows draw(std::size_t batch) {
    if (first_of(batch) == 0) {
      begin_epoch();
    }
    return Rows(order_).subspan(first_of(batch), size_of(batch));
  }

 private:
  [[nodiscard]] std::size_t first_of(std::size_t batch) const {
    return batch % per_epoch() * size_;
  }

  void begin_epoch() {
    if (sampling_ == Sampling::shuffled) {
      random_.shuffle(order_);
      return;
    }
    for (std::int64_t& row : order_) {
      row = static_cast<std::int64_t>(random_.below(order_.size()));
    }
  }

  std::vector<std::int64_t> order_;
  std::size_t size_;
  Sampling sampling_;
  Random random_;
};

class MiniBatchRun final : public Run {
 public:
  MiniBatchRun(const Problem& problem, const Method& method, const BatchOptions& options)
      : Run(problem, method, options.stop, options.history, options.callback),
        batches_(problem.examples, options),
        epochs_(options.epochs),
        // Endless epochs, to be ended by a callback, must not wrap around.
        steps_(std::min(epochs_, SIZE_MAX / 128 / batches_.per_epoch()) * batches_.per_epoch()) {}

 private:
  void evaluate(Sample& sample, std::size_t iteration) override {
    if (iteration < steps_) {
      objective().evaluate(sample, batches_.draw(iteration));
    } else {
      objective().evaluate_in_batches(sample, batches_.full_size());
    }
  }

  /// Adds the loss of the batch whose gradient made the latest step to its epoch's mean.
  void describe(Progress& progress) override {
    const std::size_t batch = iteration() - 1;
    const auto size = static_cast<double>(batches_.size_of(batch));
    if (batch % batches_.per_epoch() == 0) {
      examples_seen_ = 0;
      mean_loss_ = 0;
    }
    examples_seen_ += size;
    mean_loss_ += (before().value - mean_loss_) * (size / examples_seen_);
    progress.total_iterations = steps_;
    progress.epoch = batch / batches_.per_epoch() + 1;
    progress.epochs = epochs_;
    progress.value = objective().sign() * mean_loss_;
    if (at_epoch_end()) {
      epoch_losses_.push_back(progress.value);
    }
  }

  std::optional<Stop> review() override {
    if (here().x.empty()) {
      return Stop{Status::converged, "there are no parameters"};
    }
    if (std::optional<Stop> stop = at_epoch_end() ? ask_rules(mean_loss_) : std::nullopt) {
      return stop;
    }
    if (iteration() == steps_) {
      return Stop{Status::budget_spent,
                  fmt::format("ran {} {}; mini-batch runs do not test for convergence", epochs_,
                              epochs_ == 1 ? "epoch" : "epochs")};
    }
    return std::nullopt;
  }

  Stop at_dead_end() override { return {Status::stalled, "no step makes progress on this batch"}; }

  /// A run that ended early has seen its last point on one batch only.
  void conclude(Sample& last, Summary& summary) override {
    summary.epoch_losses = std::move(epoch_losses_);
    if (iteration() == steps_ || !last.finite()) {
      return;
    }
    Sample whole(last.x);
    objective().evaluate_in_batches(whole, batches_.full_size());
    if (whole.finite()) {
      last = std::move(whole);
    } else {
      summary.reason += "; some examples are not finite at x, so the value is of one batch";
    }
  }

  [[nodiscard]] bool at_epoch_end() const {
    return iteration() > 0 && iteration() % batches_.per_epoch() == 0;
  }

  Batches batches_;
  std::size_t epochs_;
  std::size_t steps_;
  double examples_seen_ = 0;  ///< in this epoch
  double mean_loss_ = 0;
  Vector epoch_losses_;
};

}  // namespace

FlatResult optimize(const Problem& problem, const Method& method, const BatchOptions& options) {
  require(problem.examples > 0, "the number of examples", 0, "at least 1");
  require(options.batch_size > 0, "BatchOptions: batch_size", 0, "at least 1");
  if (method.step.searches()) {
    throw Error(
        "step is a line search, but over mini-batches must be a number or a schedule, since the "
        "objective changes with each batch");
  }
  return MiniBatchRun(problem, method, options).to_the_end();
}

}  // namespace switchback::detail
