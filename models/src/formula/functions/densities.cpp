#include <switchback/models.hpp>

#include "formula/functions/elementwise.hpp"
#include "formula/functions/table.hpp"

namespace switchback::language {

std::vector<Function> density_functions() {
  return {
      elementwise<3>("normal_lpdf(y, mu, sigma)",
                     [](auto y, auto mu, auto sigma) { return normal_lpdf(y, mu, sigma); }),
      elementwise<3>("lognormal_lpdf(y, mu, sigma)",
                     [](auto y, auto mu, auto sigma) { return lognormal_lpdf(y, mu, sigma); }),
      elementwise<4>(
          "student_t_lpdf(y, nu, mu, sigma)",
          [](auto y, auto nu, auto mu, auto sigma) { return student_t_lpdf(y, nu, mu, sigma); }),
      elementwise<3>("cauchy_lpdf(y, mu, sigma)",
                     [](auto y, auto mu, auto sigma) { return cauchy_lpdf(y, mu, sigma); }),
      elementwise<3>("laplace_lpdf(y, mu, sigma)",
                     [](auto y, auto mu, auto sigma) { return laplace_lpdf(y, mu, sigma); }),
      elementwise<2>("exponential_lpdf(y, rate)",
                     [](auto y, auto rate) { return exponential_lpdf(y, rate); }),
      elementwise<3>("gamma_lpdf(y, shape, rate)",
                     [](auto y, auto shape, auto rate) { return gamma_lpdf(y, shape, rate); }),
      elementwise<3>("beta_lpdf(y, alpha, beta)",
                     [](auto y, auto alpha, auto beta) { return beta_lpdf(y, alpha, beta); }),
      elementwise<2>("bernoulli_lpmf(y, p)", [](auto y, auto p) { return bernoulli_lpmf(y, p); }),
      elementwise<2>("bernoulli_logit_lpmf(y, log_odds)",
                     [](auto y, auto log_odds) { return bernoulli_logit_lpmf(y, log_odds); }),
      elementwise<3>("binomial_lpmf(n, trials, p)",
                     [](auto n, auto trials, auto p) { return binomial_lpmf(n, trials, p); }),
      elementwise<3>("binomial_logit_lpmf(n, trials, log_odds)",
                     [](auto n, auto trials, auto log_odds) {
                       return binomial_logit_lpmf(n, trials, log_odds);
                     }),
      elementwise<2>("poisson_lpmf(n, rate)",
                     [](auto n, auto rate) { return poisson_lpmf(n, rate); }),
      elementwise<2>("poisson_log_lpmf(n, log_rate)",
                     [](auto n, auto log_rate) { return poisson_log_lpmf(n, log_rate); }),
      elementwise<3>("neg_binomial_2_lpmf(n, mu, phi)",
                     [](auto n, auto mu, auto phi) { return neg_binomial_2_lpmf(n, mu, phi); }),
      elementwise<3>(
          "neg_binomial_2_log_lpmf(n, log_mu, phi)",
          [](auto n, auto log_mu, auto phi) { return neg_binomial_2_log_lpmf(n, log_mu, phi); }),
      elementwise<3>(
          "neg_binomial_lpmf(n, shape, rate)",
          [](auto n, auto shape, auto rate) { return neg_binomial_lpmf(n, shape, rate); }),
      {"categorical_lpmf(y, p)",
       [](const Arguments& given) -> Datum {
         return categorical_lpmf(given.tensor(0), given.tensor(1));
       }},
      {"categorical_logit_lpmf(y, logits)",
       [](const Arguments& given) -> Datum {
         return categorical_logit_lpmf(given.tensor(0), given.tensor(1));
       }},
      {"multi_normal_lpdf(y, mu, covariance)",
       [](const Arguments& given) -> Datum {
         return multi_normal_lpdf(given.tensor(0), given.tensor(1), given.tensor(2));
       }},
      {"multi_normal_cholesky_lpdf(y, mu, L)",
       [](const Arguments& given) -> Datum {
         return multi_normal_cholesky_lpdf(given.tensor(0), given.tensor(1), given.tensor(2));
       }},
  };
}

}  // namespace switchback::language
