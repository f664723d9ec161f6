#include <switchback/autodiff.hpp>
#include <switchback/optim/robust_loss.hpp>

#include "require.hpp"

namespace switchback {

namespace {

/// The scale's square must be in range too.
void require_scale(std::string_view option, double scale) {
  detail::require(scale >= 1e-150 && scale <= 1e150, option, scale,
                  "positive, from 1e-150 to 1e150");
}

}  // namespace

Tensor HuberLoss::operator()(const Tensor& squares) const {
  require_scale("HuberLoss: scale", scale);
  return where(squares <= scale * scale, squares, scale * (2 * sqrt(squares) - scale));
}

/// In a form that does not cancel for small residuals.
Tensor SoftL1Loss::operator()(const Tensor& squares) const {
  require_scale("SoftL1Loss: scale", scale);
  return 2 * squares / (1 + sqrt(1 + squares / (scale * scale)));
}

Tensor CauchyLoss::operator()(const Tensor& squares) const {
  require_scale("CauchyLoss: scale", scale);
  return scale * scale * log1p(squares / (scale * scale));
}

}  // namespace switchback
