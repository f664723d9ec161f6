// The multivariate normal density. The last axis of `y` holds one observation, so the rows of a
// matrix are several. Leading axes broadcast, and each observation gets its own log density.
#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback {

/// `mu` may be a single number. Throws DomainError unless `covariance` is positive definite.
Tensor multi_normal_lpdf(const Tensor& y, const Tensor& mu, const Tensor& covariance);

/// The same for the covariance L L'. Throws DomainError unless L is lower triangular and has no
/// zero on its diagonal.
Tensor multi_normal_cholesky_lpdf(const Tensor& y, const Tensor& mu, const Tensor& L);

}  // namespace switchback
