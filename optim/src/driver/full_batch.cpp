// A run that sees the whole objective at each step.
#include <fmt/format.h>

#include <algorithm>

#include "driver/run.hpp"
#include "require.hpp"
#include "stopping/convergence.hpp"

namespace switchback::detail {

namespace {

class FullBatchRun final : public Run {
 public:
  FullBatchRun(const Problem& problem, const Method& method, const Options& options,
               Settings settings)
      : Run(problem, method, std::move(settings)),
        max_iterations_(options.max_iterations),
        tolerance_(options.tolerance),
        searches_(searches(method)),
        convergence_(objective(), here().x, options.tolerance) {}

 private:
  void evaluate_whole(Sample& sample) override {
    objective().evaluate(sample, objective().all_rows());
  }

  std::optional<Stop> review() override {
    if (std::optional<Stop> stop =
            iteration() == 0 ? review_start() : convergence_.check(here(), iterate(), idle_)) {
      return stop;
    }
    if (std::optional<Stop> stop = ask_rules(here().value)) {
      return stop;
    }
    return stuck() ? std::optional(at_dead_end()) : std::nullopt;
  }

  [[nodiscard]] std::optional<Stop> check_length() const override {
    return iteration() < max_iterations_ ? std::nullopt : std::optional(out_of_iterations());
  }

  std::optional<Stop> review_start() {
    convergence_.begin(here());
    start_value_ = here().value;
    start_gradient_ = here().largest_gradient;
    lowest_value_ = start_value_;
    lowest_gradient_ = start_gradient_;
    return start_gradient_ == 0 ? std::optional(at_dead_end()) : std::nullopt;
  }

  void note_step() override {
    const bool record = here().value < lowest_value_ || here().largest_gradient < lowest_gradient_;
    lowest_value_ = std::min(lowest_value_, here().value);
    lowest_gradient_ = std::min(lowest_gradient_, here().largest_gradient);
    idle_ = record ? 0 : idle_ + 1;
    unmoved_ = last_step() > 0 && here().x == before().x ? unmoved_ + 1 : 0;
    convergence_.measure(here(), iterate());
  }

  /// A line search can wander in rounding noise for ever. Scheduled steps may climb for a long time
  /// and recover, so they are stuck only when they no longer change x.
  [[nodiscard]] bool stuck() const {
    return searches_ ? idle_ >= 50 + iteration() / 3 : unmoved_ >= 50;
  }

  Stop at_dead_end() override { return convergence_.at_dead_end(here(), iteration()); }

  [[nodiscard]] Stop out_of_iterations() const {
    const double growth = here().largest_gradient / start_gradient_;
    if (growth > 1e6 && here().value > std::max(start_value_, before().value)) {
      return {
          Status::diverged,
          fmt::format("the value keeps worsening and the gradient has grown {:.1e} times; try a "
                      "step below {:g}",
                      growth, last_step())};
    }
    return {Status::budget_spent,
            fmt::format("max_iterations, {}, came before convergence", max_iterations_)};
  }

  void own_state(Archive& archive) override {
    archive.match("kind", "a full-batch run");
    double tolerance = tolerance_;
    archive("tolerance", tolerance);
    if (tolerance != tolerance_) {
      reopen();
    }
    archive("start_value", start_value_);
    archive("start_gradient", start_gradient_);
    archive("lowest_value", lowest_value_);
    archive("lowest_gradient", lowest_gradient_);
    archive("idle", idle_);
    archive("unmoved", unmoved_);
    convergence_.state(archive.section("convergence"));
  }

  std::size_t max_iterations_;
  double tolerance_;
  bool searches_;
  Convergence convergence_;
  double start_value_ = 0;
  double start_gradient_ = 0;
  double lowest_value_ = 0;
  double lowest_gradient_ = 0;
  std::size_t idle_ = 0;     ///< steps since either of the two was lowered
  std::size_t unmoved_ = 0;  ///< steps since x changed
};

}  // namespace

std::unique_ptr<Run> make_run(const Problem& problem, const Method& method, const Options& options,
                              Settings settings) {
  require_fraction("Options: tolerance", options.tolerance);
  return std::make_unique<FullBatchRun>(problem, method, options, std::move(settings));
}

}  // namespace switchback::detail
