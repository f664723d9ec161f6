// A run that sees a few examples at each step.
#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>

#include "driver/batches.hpp"
#include "driver/run.hpp"
#include "require.hpp"

namespace switchback::detail {

namespace {

class MiniBatchRun final : public Run {
 public:
  MiniBatchRun(const Problem& problem, const Method& method, const BatchOptions& options,
               Settings settings)
      : Run(problem, method, std::move(settings)),
        batches_(problem.examples, options),
        epochs_(options.epochs),
        // Endless epochs, to be ended by a callback, must not wrap around.
        steps_(std::min(epochs_, SIZE_MAX / 128 / batches_.per_epoch()) * batches_.per_epoch()) {}

 private:
  void evaluate_batch(Sample& sample, std::size_t iteration) override {
    objective().evaluate(sample, batches_.draw(iteration));
  }

  void evaluate_whole(Sample& sample) override {
    objective().evaluate_in_batches(sample, batches_.full_size());
  }

  [[nodiscard]] bool sees_whole(std::size_t iteration) const override {
    return iteration >= steps_;
  }
  [[nodiscard]] bool is_time_to_validate() const override {
    return iteration() == 0 || at_epoch_end();
  }

  /// Adds the loss of the batch whose gradient made the latest step to its epoch's mean.
  void note_step() override {
    const std::size_t batch = iteration() - 1;
    const auto size = static_cast<double>(batches_.size_of(batch));
    if (batch % batches_.per_epoch() == 0) {
      examples_seen_ = 0;
      mean_loss_ = 0;
    }
    examples_seen_ += size;
    mean_loss_ += (before().value - mean_loss_) * (size / examples_seen_);
    if (at_epoch_end()) {
      epoch_losses_.push_back(objective().sign() * mean_loss_);
    }
  }

  void describe(Progress& progress) const override {
    progress.total_iterations = steps_;
    progress.epochs = epochs_;
    if (iteration() > 0) {
      progress.epoch = (iteration() - 1) / batches_.per_epoch() + 1;
      progress.value = objective().sign() * mean_loss_;
    }
  }

  void describe(Summary& summary) const override { summary.epoch_losses = epoch_losses_; }

  std::optional<Stop> review() override {
    if (here().x.empty()) {
      return Stop{Status::converged, "there are no parameters"};
    }
    return at_epoch_end() ? ask_rules(mean_loss_) : std::nullopt;
  }

  [[nodiscard]] std::optional<Stop> check_length() const override {
    if (iteration() >= steps_) {
      return Stop{Status::budget_spent,
                  fmt::format("ran {} {}; mini-batch runs do not test for convergence", epochs_,
                              epochs_ == 1 ? "epoch" : "epochs")};
    }
    return std::nullopt;
  }

  Stop at_dead_end() override { return {Status::stalled, "no step makes progress on this batch"}; }

  void own_state(Archive& archive) override {
    archive.match("kind", "a mini-batch run");
    batches_.state(archive);
    archive("examples_seen", examples_seen_);
    archive("mean_loss", mean_loss_);
    archive("epoch_losses", epoch_losses_);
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

std::unique_ptr<Run> make_run(const Problem& problem, const Method& method,
                              const BatchOptions& options, Settings settings) {
  require(problem.examples > 0, "the number of examples", 0, "at least 1");
  require(options.batch_size > 0, "BatchOptions: batch_size", 0, "at least 1");
  if (searches(method)) {
    throw Error(
        "step is a line search, but over mini-batches must be a number or a schedule, since the "
        "objective changes with each batch");
  }
  return std::make_unique<MiniBatchRun>(problem, method, options, std::move(settings));
}

}  // namespace switchback::detail
