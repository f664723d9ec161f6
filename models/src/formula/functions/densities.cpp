#include <switchback/models.hpp>

#include "formula/functions/elementwise.hpp"
#include "formula/functions/table.hpp"

namespace switchback::language {

std::vector<Function> density_functions() {
  return {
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
