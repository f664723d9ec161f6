#pragma once

#include <switchback/formula/formula.hpp>
#include <switchback/models/fit.hpp>
#include <switchback/optim/robust_loss.hpp>

namespace switchback {

/// An equation such as "y = a*exp(-b*x)", to be fitted by least squares. The names in `start` are
/// its parameters, and the others are columns. Its left side is a formula of columns alone.
class Curve {
 public:
  Curve(std::string_view equation, Params start, detail::AnyLoss loss = {});

  /// The columns of its right side as the features, and its left side as the target.
  [[nodiscard]] Dataset data(const Table& table, const std::string& weights = {}) const;

  friend ModelFit fit(const Curve& curve, const Dataset& data, const FitOptions& options);

 private:
  [[nodiscard]] std::vector<std::string> feature_names() const;

  Formula left_;
  Formula right_;
  Params start_;
  detail::AnyLoss loss_;
};

/// The features of `data` stand for the right side's columns, in the order of their first use.
ModelFit fit(const Curve& curve, const Dataset& data, const FitOptions& options = {});

}  // namespace switchback
