// What the formulas of the densities share. T is Tensor or Scalar.
#pragma once

#include <switchback/densities/density.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/likelihood_terms.hpp>
#include <switchback/ops/selection.hpp>
#include <tuple>

namespace switchback::detail {

/// The Density of a generic lambda.
template <std::size_t Arity, const auto& Formula>
constexpr Density<Arity> density(std::string_view name) {
  const auto call = [](const auto& operands) { return std::apply(Formula, operands); };
  return {name, call, call};
}

// The two terms below take the saddle-point form of Loader (2000), in
// which large counts cost no digits.

/// log(mean^n exp(-mean) / n!)
template <class T>
T poisson_term(const T& n, const T& mean) {
  return -(deviance(n, mean) + factorial_rest(n));
}

/// log((k + l)! / (k! l!) p^k q^l), where q = 1 - p.
template <class T>
class BinomialTerm {
 public:
  BinomialTerm(const T& k, const T& l)
      : total_(k + l),
        k_share_(share(k)),
        l_share_(share(l)),
        peak_(factorial_rest(total_) - factorial_rest(l) - factorial_rest(k)) {}

  [[nodiscard]] T at(const T& p, const T& q) const {
    return peak_ - total_ * (deviance(k_share_, p) + deviance(l_share_, q));
  }

  [[nodiscard]] T at_log_odds(const T& log_odds) const {
    return peak_ - total_ * (deviance_log(k_share_, log_sigmoid(log_odds)) +
                             deviance_log(l_share_, log_sigmoid(-log_odds)));
  }

 private:
  /// A share of 0 is a constant, since the deviance has a pole there.
  [[nodiscard]] T share(const T& count) const { return where(count == 0, 0, count / total_); }

  T total_;
  T k_share_;
  T l_share_;
  T peak_;  ///< the value where p is k's share
};

}  // namespace switchback::detail
