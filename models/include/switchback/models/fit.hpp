// What `fit` takes and gives, for every kind of model.
#pragma once

#include <switchback/inference/inference.hpp>
#include <switchback/models/model.hpp>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/task.hpp>

namespace switchback {

/// Any method, and whether it runs by epochs unless it is told otherwise.
struct ChosenMethod {
  template <std::convertible_to<Method> M>
  ChosenMethod(const M& chosen) : method(chosen), is_stochastic(detail::Stochastic<M>) {}

  Method method;
  bool is_stochastic;
};

/// A model minimizes its mean loss + l2 / 2 |w|^2 + l1 |w|_1, where w is its weights without the
/// intercept. The order of these fields is public: only append.
struct FitOptions {
  std::optional<double> l2{};  ///< 0, or for an SVM 1 / rows
  double l1 = 0;
  /// Whether w is the weights of features with mean 0 and variance 1, instead of the raw ones.
  bool standardize = true;
  std::optional<ChosenMethod> method{};  ///< by default, one that suits the model
  /// Giving either of these two trains by mini-batches.
  std::optional<std::size_t> epochs{};
  std::optional<std::size_t> batch_size{};
  std::uint64_t seed = 0;
  /// Nothing skips the standard errors, and with them the test for classes that only just touch.
  std::optional<Errors> errors = Errors::hessian;
  double level = 0.95;
  /// Budgets, callbacks and checkpoints.
  Options run{};
};

/// The estimates are named after their columns, with `intercept`, on the data's own scale.
struct ModelFit : Inference {
  Model model;
  std::size_t rows = 0;
  std::vector<std::string> notes{};  ///< the data's, and the fit's own
  bool finished_epochs = false;

  /// Whether it converged or, if it is trained by epochs, finished them.
  [[nodiscard]] bool succeeded() const { return converged() || finished_epochs; }
};

std::string to_string(const ModelFit& fit);

template <>
inline constexpr bool prints_as_text<ModelFit> = true;

}  // namespace switchback
