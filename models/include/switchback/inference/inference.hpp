// Estimates with their uncertainty.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <switchback/optim/result.hpp>
#include <switchback/tape/params.hpp>
#include <vector>

namespace switchback {

/// Where the covariance comes from. H is the Hessian of the negative log-likelihood, and S the sum
/// of the outer products of each observation's gradient.
enum class Errors : std::uint8_t {
  hessian,   ///< H^-1, which is right if the model is
  sandwich,  ///< H^-1 S H^-1, which holds if the noise is not as the model says
  scores,    ///< S^-1, for a likelihood with kinks
};

/// Why some estimates have no standard error.
struct Doubt {
  enum class Kind : std::uint8_t {
    not_identified,  ///< the data cannot tell them apart, as for collinear columns
    on_bound,
    unbounded,    ///< the likelihood rises for ever along them, as for separable classes
    not_at_peak,  ///< the run did not end at a maximum of the likelihood
    no_spare_rows,
  };

  Kind kind;
  std::vector<std::string> names;
  std::string text;  ///< all this in words, with a remedy
};

/// The name as it is spelled in code.
std::string_view to_string(Doubt::Kind kind);

/// The Params below all have the blocks of `estimates`. A doubtful element has NaN in the others,
/// and a fixed one a standard error of 0.
struct Inference : Summary {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  Params estimates{};
  Params standard_errors{};
  /// An interval of the given `level`. It is found on a scale that keeps it inside the constraints.
  Params lower{};
  Params upper{};
  double level = 0.95;
  Params p_values{};  ///< two-sided, against a true value of 0
  /// Of all the elements, block after block. It is empty if there are no standard errors at all.
  Tensor covariance{};
  std::vector<std::string> names{};  ///< of those elements
  std::vector<Doubt> doubts{};

  double log_likelihood = unknown;
  std::size_t free_parameters = 0;  ///< as many as the data can tell apart
  double observations = unknown;
  double aic = unknown;
  double bic = unknown;
  double residual_deviation = unknown;  ///< of least squares

  [[nodiscard]] bool has_errors() const { return covariance.dimension() == 2; }
};

/// How the run ended, a table of the estimates, the doubts, and the criteria.
std::string to_string(const Inference& inference);

template <>
inline constexpr bool prints_as_text<Inference> = true;

}  // namespace switchback
