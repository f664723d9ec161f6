// Filling in an Inference, whatever kind of fit it comes from.
#pragma once

#include <switchback/inference/inference.hpp>

namespace switchback::inference {

/// With no errors yet.
Inference begin_inference(const Summary& run, Params estimates, double level);

/// Adds a doubt about the elements that are true in `concerned`, if any is. `reason` follows their
/// names.
void add_doubt(Inference& inference, Doubt::Kind kind, const std::vector<bool>& concerned,
               std::string_view reason);

/// Sets the standard errors, the intervals and the p-values, after any doubts have been added.
/// With `degrees` of freedom they go by Student's t instead of the normal distribution.
void set_covariance(Inference& inference, const Tensor& covariance,
                    std::optional<double> degrees = std::nullopt);

void set_likelihood(Inference& inference, double log_likelihood, std::size_t free_parameters,
                    double observations);

/// What a least-squares fit found, with J for the Jacobian of its residuals r.
struct SquaresFit {
  double sum_of_squares;
  std::size_t rows;
  Tensor root;                     ///< R, with R R' = (J' J)^-1
  std::optional<Tensor> scores{};  ///< for the sandwich: (r J R)' (r J R)
};

/// Sets the covariance and the likelihood, for normal noise of unknown variance.
void set_from_squares(Inference& inference, const SquaresFit& fit);

/// Corrects that likelihood for rows whose variances are in inverse proportion to their `weights`.
void allow_for_weights(Inference& inference, const std::optional<Tensor>& weights);

/// R S R', or R R'.
Tensor covariance_of(const Tensor& root, const std::optional<Tensor>& scores);

}  // namespace switchback::inference
