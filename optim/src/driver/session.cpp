#include <fmt/format.h>

#include <chrono>
#include <switchback/check/subject.hpp>
#include <switchback/optim/session.hpp>

#include "constraints/free_space.hpp"
#include "driver/gradient_review.hpp"
#include "driver/run.hpp"
#include "require.hpp"
#include "storage/checkpoint.hpp"

namespace switchback::detail {

namespace {

using Clock = std::chrono::steady_clock;

std::string text_of(Constraint constraint) {
  constexpr std::array kinds{"", "bounds", "simplex", "ordered", "positive_definite", "fixed"};
  return constraint.kind == Constraint::Kind::bounds
             ? fmt::format("from {} to {}", constraint.lower, constraint.upper)
             : kinds.at(static_cast<std::size_t>(constraint.kind));
}

/// What a resumed run's start must share with the first.
std::string form_of(const Params& point) {
  std::string form;
  for (const auto& [name, value] : point) {
    const std::string constraint = text_of(point.constraint(name));
    form += fmt::format("{}{} {} {}{}{}", form.empty() ? "" : ", ", name, value.shape(),
                        is_floating(value.dtype()) ? value.dtype() : DType::float64,
                        constraint.empty() ? "" : " ", constraint);
  }
  return form;
}

std::size_t batch_size_of(const Options& /*options*/) {
  return std::numeric_limits<std::size_t>::max();
}

std::size_t batch_size_of(const BatchOptions& options) {
  return options.batch_size;
}

void require_no_walls(const Settings& settings) {
  const auto& [lower, upper] = settings.bounds;
  const auto& [l1, l2] = settings.penalty;
  if (!lower.empty() || !upper.empty() || !l1.empty() || !l2.empty()) {
    throw Error(
        "bounds and penalties cannot be used with Params that have constraints. Write a bound as "
        "the constraint interval(lower, upper), and a penalty into the objective.");
  }
}

}  // namespace

/// What lies around the run itself: constraints, checkpoints, and the check of a gradient.
class Session::State {
 public:
  template <class O>
  State(Problem problem, const Method& method, const O& options)
      : problem_(std::move(problem)),
        bounds_(options.bounds),
        batch_size_(batch_size_of(options)),
        checkpointing_(options.checkpoint) {
    require(checkpointing_.every_seconds >= 0, "Checkpointing: every_seconds",
            checkpointing_.every_seconds, "at least 0");
    require(checkpointing_.every_steps > 0, "Checkpointing: every_steps", 0, "at least 1");
    Settings settings(options);
    if (problem_.start.has_constraints()) {
      require_no_walls(settings);
      space_.emplace(problem_);
      settings.to_natural = [this](View x) { return space_->natural(x); };
      settings.natural_start = problem_.start;
    }
    make_run_ = [=, this] { return make_run(runs_problem(), method, options, settings); };
    begin();
  }

  bool step() {
    if (has_ended()) {
      return false;
    }
    bool has_moved = false;
    unless_misshapen([&] { has_moved = run_->step(); });
    save_if_due();
    return has_moved;
  }

  [[nodiscard]] bool has_ended() const { return run_->stop() || !shape_error_.empty(); }
  [[nodiscard]] const Progress& progress() const { return run_->progress(); }

  FlatResult result() {
    FlatResult found = shape_error_.empty() ? run_->result() : never_started();
    if (space_ && shape_error_.empty()) {
      space_->make_natural(found, batch_size_);
    }
    if (!run_->is_interrupted() || !shape_error_.empty()) {
      review_gradient(problem_, bounds_, batch_size_, found);
    }
    return found;
  }

  void save(const std::filesystem::path& path) {
    save_checkpoint(path, free_size(), [&](Archive& archive) { state(archive, *run_); });
    saved_at_ = Clock::now();
  }

  void load(const std::filesystem::path& path) {
    std::unique_ptr<Run> loaded = make_run_();
    load_checkpoint(path, free_size(), [&](Archive& archive) { state(archive, *loaded); });
    run_ = std::move(loaded);
  }

 private:
  [[nodiscard]] const Problem& runs_problem() const {
    return space_ ? space_->problem() : problem_;
  }
  [[nodiscard]] std::size_t free_size() const {
    return BlockLayout(runs_problem().start.values()).size();
  }

  void begin() {
    std::error_code ignored;  // saving will meet it again
    if (std::filesystem::exists(checkpointing_.path, ignored)) {
      load(checkpointing_.path);
    } else {
      run_ = make_run_();
      unless_misshapen([&] { run_->start(); });
    }
    if (may_save()) {
      save(checkpointing_.path);
    }
  }

  template <class Work>
  void unless_misshapen(Work work) {
    try {
      work();
    } catch (const ShapeError& error) {
      shape_error_ = error.what();
    }
  }

  [[nodiscard]] FlatResult never_started() const {
    const Vector start = flatten(problem_.start);
    const double nan = std::nan("");
    return {{.status = Status::wrong_gradient, .reason = shape_error_, .value = nan},
            start,
            Vector(start.size(), nan)};
  }

  /// A run that went wrong leaves its last good checkpoint, to go on from with a better step.
  [[nodiscard]] bool may_save() const {
    const Status status = run_->stop() ? run_->stop()->status : Status::stopped;
    return !checkpointing_.path.empty() && shape_error_.empty() && status != Status::diverged &&
           status != Status::stalled && status != Status::non_finite_start;
  }

  void save_if_due() {
    if (!may_save()) {
      return;
    }
    const double waited = std::chrono::duration<double>(Clock::now() - saved_at_).count();
    if (has_ended() || waited >= checkpointing_.every_seconds ||
        progress().iteration % checkpointing_.every_steps == 0) {
      save(checkpointing_.path);
    }
  }

  void state(Archive& archive, Run& run) const {
    archive.match("point", form_of(problem_.start));
    archive.match("goal", problem_.goal == Goal::minimum ? "a minimum" : "a maximum");
    if (space_) {  // whose coordinates are relative to the start
      Vector start = flatten(problem_.start);
      archive("start", start);
      if (start != flatten(problem_.start)) {
        archive.refuse_as_foreign("with constraints, a run must resume from the same start");
      }
    }
    run.state(archive);
  }

  Problem problem_;
  Bounds bounds_;
  std::size_t batch_size_;  ///< the most rows that the objective may be given
  Checkpointing checkpointing_;
  std::optional<FreeSpace> space_;
  std::function<std::unique_ptr<Run>()> make_run_;
  std::unique_ptr<Run> run_;
  std::string shape_error_;  ///< of a hand-written gradient
  Clock::time_point saved_at_ = Clock::now();
};

Session::Session(Problem problem, const Method& method, const Options& options)
    : state_(std::make_unique<State>(std::move(problem), method, options)) {}

Session::Session(Problem problem, const Method& method, const BatchOptions& options)
    : state_(std::make_unique<State>(std::move(problem), method, options)) {}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

bool Session::step() {
  return state_->step();
}

const Progress& Session::progress() const {
  return state_->progress();
}

FlatResult Session::result() {
  return state_->result();
}

FlatResult Session::finish() {
  while (!state_->has_ended()) {
    state_->step();
  }
  return state_->result();
}

void Session::save(const std::filesystem::path& path) {
  state_->save(path);
}

void Session::load(const std::filesystem::path& path) {
  state_->load(path);
}

}  // namespace switchback::detail
