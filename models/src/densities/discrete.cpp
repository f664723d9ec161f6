#include <switchback/densities/discrete.hpp>
#include <switchback/ops/exponential.hpp>

#include "densities/domain.hpp"
#include "densities/terms.hpp"

namespace switchback::detail {
namespace {

template <class T>
auto is_not_binary(const T& y) {
  return abs(y * (1 - y)) > 0;
}

template <class T>
T count(const T& n) {
  return valid_if(abs(ceil(n)) == n, n);
}

/// `inside` where n is a whole number from 0 to `most`, and else `outside`.
template <class T>
T for_counts(const T& n, const T& most, const T& inside, const T& outside) {
  return where(is_not_count(n), outside, where(n > most, outside, inside));
}

constexpr auto bernoulli = []<class T>(const T& y, const T& p) {
  const T chance = probability(p);
  return where(is_not_binary(y), impossible(chance), xlogy(y, chance) + xlog1py(1 - y, -chance));
};

constexpr auto bernoulli_logit = []<class T>(const T& y, const T& log_odds) {
  return where(is_not_binary(y), impossible(log_odds), log_sigmoid((2 * y - 1) * log_odds));
};

constexpr auto binomial = []<class T>(const T& n, const T& trials, const T& p) {
  const T total = count(trials);
  const T chance = probability(p);
  const T inside = BinomialTerm(n, total - n).at(chance, 1 - chance);
  return for_counts(n, total, inside, impossible(n, total, chance));
};

constexpr auto binomial_logit = []<class T>(const T& n, const T& trials, const T& log_odds) {
  const T total = count(trials);
  const T inside = BinomialTerm(n, total - n).at_log_odds(log_odds);
  return for_counts(n, total, inside, impossible(n, total, log_odds));
};

constexpr auto poisson = []<class T>(const T& n, const T& rate) {
  const T mean = not_negative(rate);
  return where(is_not_count(n), impossible(n, mean), poisson_term(n, mean));
};

constexpr auto poisson_log = []<class T>(const T& n, const T& log_rate) {
  return where(is_not_count(n), impossible(n, log_rate),
               -(deviance_log(n, log_rate) + factorial_rest(n)));
};

/// The binomial term of n and phi with the odds mu / phi, times phi / (n + phi).
constexpr auto neg_binomial_2 = []<class T>(const T& n, const T& mu, const T& phi) {
  const T mean = not_negative(mu);
  const T shape = positive_or_infinite(phi);
  const T total = mean + shape;
  const T inside = BinomialTerm(n, shape).at(mean / total, shape / total) - log1p(n / shape);
  const T outside = impossible(n, mean, shape);
  return where(is_not_count(n), outside, where(mean == infinity, outside, inside));
};

constexpr auto neg_binomial_2_log = []<class T>(const T& n, const T& log_mu, const T& phi) {
  const T shape = positive_or_infinite(phi);
  const T inside = BinomialTerm(n, shape).at_log_odds(log_mu - log(shape)) - log1p(n / shape);
  return where(is_not_count(n), impossible(n, log_mu, shape), inside);
};

constexpr auto neg_binomial = []<class T>(const T& n, const T& shape, const T& rate) {
  return neg_binomial_2(n, shape / positive(rate), shape);
};

}  // namespace

constexpr Density<2> bernoulli_density = density<2, bernoulli>("bernoulli_lpmf");
constexpr Density<2> bernoulli_logit_density = density<2, bernoulli_logit>("bernoulli_logit_lpmf");
constexpr Density<3> binomial_density = density<3, binomial>("binomial_lpmf");
constexpr Density<3> binomial_logit_density = density<3, binomial_logit>("binomial_logit_lpmf");
constexpr Density<2> poisson_density = density<2, poisson>("poisson_lpmf");
constexpr Density<2> poisson_log_density = density<2, poisson_log>("poisson_log_lpmf");
constexpr Density<3> neg_binomial_density = density<3, neg_binomial>("neg_binomial_lpmf");
constexpr Density<3> neg_binomial_2_density = density<3, neg_binomial_2>("neg_binomial_2_lpmf");
constexpr Density<3> neg_binomial_2_log_density =
    density<3, neg_binomial_2_log>("neg_binomial_2_log_lpmf");

}  // namespace switchback::detail
