#include "least_squares/levenberg_marquardt.hpp"

#include <algorithm>
#include <switchback/autodiff.hpp>

#include "least_squares/linear_model.hpp"

namespace switchback::detail {

namespace {

/// Each row of the model is `weights` J p + `residuals`.
struct WeightedRows {
  Tensor weights;
  Tensor residuals;
};

/// As r changes by e, a loss L(r^2) changes by 2 L' r e + h e^2, where h = L' + 2 r^2 L''. That is
/// (sqrt(h) e + L' r / sqrt(h))^2 less a constant. An outlier's h is 0 or below, so it is raised to
/// `caution` L'. A caution of 1 is reweighted least squares, which is safe but slow at the end.
WeightedRows weigh(const AnyLoss& loss, const Tensor& residuals, double caution) {
  const auto slopes_at = [&](const Tensor& squares) {
    return grad([&](const Tensor& s) { return sum(loss(s)); }, squares);
  };
  const Tensor squares = square(residuals);
  const Tensor slopes = slopes_at(squares);
  const Tensor bends = grad([&](const Tensor& s) { return sum(slopes_at(s)); }, squares);
  const Tensor curvatures = slopes + 2 * squares * bends;
  const Tensor least = caution * abs(slopes);
  const Tensor weights = sqrt(where(curvatures > least, curvatures, least));
  return {weights, where(weights > 0, slopes * residuals / weights, 0)};
}

}  // namespace

std::optional<double> LevenbergMarquardt::move(const Iterate& at, Landscape& landscape) {
  Matrix triangle = factor(at.x, landscape);
  if (std::isnan(largest(triangle.elements()))) {
    return std::nullopt;
  }
  update_scales(triangle);
  if (!region_.has_radius()) {
    restrain_weak_elements(at.x);
    break_ties();
    region_.set_radius(first_radius(at.x, triangle));
  }
  const LinearModel model(std::move(triangle), scales_, at.x, landscape);
  const std::optional<double> length =
      region_.move(at, landscape,
                   {std::bind_front(&LinearModel::propose, &model),
                    std::bind_front(&LinearModel::predict, &model)});
  update_caution();
  return length;
}

void LevenbergMarquardt::state(Archive& archive) {
  archive.match("method", "Levenberg-Marquardt");
  archive.per_element("scales", scales_);
  archive("caution", caution_);
  archive.require(caution_ > 0 && caution_ <= 1, "caution");
  region_.state(archive);
}

Matrix LevenbergMarquardt::factor(View x, const Landscape& landscape) const {
  const Linearization here = function_->linearize(x);
  const WeightedRows rows =
      loss_ ? weigh(loss_, here.values, caution_) : WeightedRows{zeros({0}), here.values};
  const View weights = rows.weights.elements<double>();
  const View residuals = rows.residuals.elements<double>();
  const View slopes = here.slopes();
  const std::size_t size = x.size();
  return triangular_factor(residuals.size(), size + 1, [&](std::size_t first, Matrix& tile) {
    for (std::size_t j = 0; j < size; ++j) {
      const std::span<double> column = tile.column(j);
      for (std::size_t i = 0; i < column.size(); ++i) {
        column[i] = slopes[(first + i) * size + j];
      }
      if (landscape.is_held(j)) {
        std::ranges::fill(column, 0);
      } else if (!weights.empty()) {
        std::ranges::transform(column, weights.subspan(first), column.begin(), std::multiplies());
      }
    }
    std::ranges::copy(residuals.subspan(first, tile.rows()), tile.column(size).begin());
  });
}

void LevenbergMarquardt::update_scales(const Matrix& factor) {
  constexpr double fading = 0.9;  // or a steep start would hold a parameter back for ever
  scales_.resize(factor.columns() - 1);
  for (std::size_t j = 0; j < scales_.size(); ++j) {
    scales_[j] = std::max(fading * scales_[j], norm(factor.column(j)));
  }
}

/// A short column would let its element move by many times its own size, where the linear model
/// seldom holds. An element may be small by chance, so no scale grows by more than a bounded
/// factor.
void LevenbergMarquardt::restrain_weak_elements(View x) {
  constexpr double most_growth = 30;
  double strongest = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    strongest = std::max(strongest, scales_[j] * std::abs(x[j]));
  }
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (x[j] != 0) {
      scales_[j] = std::clamp(strongest / std::abs(x[j]), scales_[j], most_growth * scales_[j]);
    }
  }
}

/// Parameters that play the same part and start equal, as in a sum of exponentials, would stay
/// equal and end on a saddle. Slightly uneven scales part them.
void LevenbergMarquardt::break_ties() {
  Random random(0);
  for (double& scale : scales_) {
    scale *= 1 + random.uniform() / 10;
  }
}

/// A step as long as x itself. Near 0, x tells nothing, and the residuals give the length.
double LevenbergMarquardt::first_radius(View x, const Matrix& factor) const {
  Vector scaled(x.size());
  std::ranges::transform(x, scales_, scaled.begin(), std::multiplies());
  const double size = norm(scaled);
  const double residual = norm(factor.column(x.size()));
  return size > 1e-6 * residual ? size : residual;
}

/// A step that gains more than was predicted shows that the model curves too much.
void LevenbergMarquardt::update_caution() {
  if (region_.first_share() > 1.05) {
    caution_ = std::max(caution_ / 4, 1e-6);
  } else if (!(region_.first_share() > 0.5)) {
    caution_ = std::min(caution_ * 4, 1.0);
  }
}

}  // namespace switchback::detail
