#pragma once

#include <concepts>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/task.hpp>

namespace switchback {

/// The run that `minimize` makes, a step at a time:
///
///     sb::Optimizer run(objective, start, sb::Adam{});
///     while (run.step()) { look_at(run.x(), run.progress().value); }
///     auto fit = run.result();
///
/// It evaluates the start at once. An objective that is passed by name must outlive it.
template <class Found>
class Optimizer {
 public:
  template <class X, detail::Optimizable<X> F, std::convertible_to<Method> M = LBFGS,
            class O = detail::OptionsFor<F, M>>
  Optimizer(F&& objective, const X& start, const M& method = {}, const O& options = {},
            Goal goal = Goal::minimum)
      : Optimizer(detail::make_task(goal, std::forward<F>(objective), start), Method(method),
                  options) {
    static_assert(detail::OverExamples<F> || !std::same_as<O, BatchOptions>,
                  "mini-batches need an objective made by mean_over(n, f)");
  }

  /// Takes one step, unless the run has ended, and tells whether it did.
  bool step() { return session_.step(); }

  [[nodiscard]] Found x() const { return restore_(progress().x); }
  /// Valid until the next `step` or `load`.
  [[nodiscard]] const Progress& progress() const { return session_.progress(); }

  /// How the run ended. Until it has, the status is `stopped`.
  [[nodiscard]] Result<Found> result();
  /// Takes all the steps that are left.
  Result<Found> finish();

  /// Writes a checkpoint. A file that was there stays whole until the new one is.
  void save(const std::filesystem::path& path) { session_.save(path); }
  /// Goes on from a checkpoint. If it is damaged or of another run, this throws and changes
  /// nothing.
  void load(const std::filesystem::path& path) { session_.load(path); }

 private:
  Optimizer(detail::Task<Found>&& task, const Method& method, const Options& options);
  Optimizer(detail::Task<Found>&& task, const Method& method, const BatchOptions& options);

  detail::Session session_;
  std::function<Found(std::span<const double>)> restore_;
};

template <class Found>
Optimizer<Found>::Optimizer(detail::Task<Found>&& task, const Method& method,
                            const Options& options)
    : session_(std::move(task.problem), method, options), restore_(std::move(task.restore)) {}

template <class Found>
Optimizer<Found>::Optimizer(detail::Task<Found>&& task, const Method& method,
                            const BatchOptions& options)
    : session_(std::move(task.problem), method, options), restore_(std::move(task.restore)) {}

template <class Found>
Result<Found> Optimizer<Found>::result() {
  return detail::in_callers_type(session_.result(), restore_);
}

template <class Found>
Result<Found> Optimizer<Found>::finish() {
  return detail::in_callers_type(session_.finish(), restore_);
}

extern template class Optimizer<detail::Doubles>;
extern template class Optimizer<Params>;

template <class X, detail::Optimizable<X> F, class M = LBFGS, class O = detail::OptionsFor<F, M>>
Optimizer(F&&, const X&, const M& = {}, const O& = {}, Goal = {})
    -> Optimizer<detail::FoundFor<F, X>>;

}  // namespace switchback
