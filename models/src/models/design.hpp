// A dataset's features as the numbers that a network multiplies.
#pragma once

#include <switchback/data/dataset.hpp>

namespace switchback::models {

/// A feature of text becomes a column of 0 and 1 for each of its categories but the first.
Tensor encoded(const Schema& schema, const Tensor& X);

/// As in "height" and "colour=red".
std::vector<std::string> encoded_names(const Schema& schema);

/// Weights and intercepts: (p) and (), or (p, k) and (k).
struct Coefficients {
  Tensor weights;
  Tensor intercept;
};

/// Standardized features Z = (X - centre) * inverse_scale, which are formed only where they are
/// used.
class Design {
 public:
  enum class Scaling : std::uint8_t {
    none,
    standard,
    exact,  ///< the same, from a centred copy, so that no digit is lost to a feature's offset
  };

  Design(const Dataset& data, Scaling scaling);

  [[nodiscard]] std::size_t rows() const { return features_.shape()[0]; }
  [[nodiscard]] std::size_t width() const { return features_.shape()[1]; }
  [[nodiscard]] const Tensor& centre() const { return centre_; }
  /// It is 0 for a feature that does not vary.
  [[nodiscard]] const Tensor& inverse_scale() const { return inverse_scale_; }
  /// Each row's weight, over their mean.
  [[nodiscard]] const Tensor& shares() const { return shares_; }

  /// The weighted mean of a term for each row, or for each of some rows.
  [[nodiscard]] Tensor mean_of(const Tensor& terms, const std::optional<Tensor>& some = {}) const;

  /// Some rows of Z.
  [[nodiscard]] Tensor standardized(std::size_t first, std::size_t end, std::size_t step = 1) const;

  /// Z weights + intercept, for all the rows or for some.
  [[nodiscard]] Tensor scores(const Coefficients& of_z,
                              const std::optional<Tensor>& some = {}) const;

  /// Those that give the same scores from the raw features.
  [[nodiscard]] Coefficients on_data_scale(const Coefficients& of_z) const;

  /// The sum of `part(first, end)` over blocks of rows, each of which is computed before the next.
  [[nodiscard]] Tensor sum_of_blocks(const auto& part) const {
    const std::size_t block = std::max(4 * width(), 4096UZ);
    Tensor total;
    for (std::size_t first = 0; first < rows(); first += block) {
      total = computed(total + part(first, std::min(rows(), first + block)));
    }
    return total;
  }

 private:
  static Tensor computed(Tensor tensor);
  [[nodiscard]] Coefficients shifted(const Coefficients& of_z, const Tensor& centre) const;

  Tensor features_;
  Tensor centre_;
  Tensor centre_left_;  ///< what features_ has yet to lose
  Tensor inverse_scale_;
  Tensor shares_;
  bool is_weighted_;
};

/// Throws for a standard deviation so far from 1 that a variance made from it might not fit.
void require_moderate(std::string_view what, const Tensor& spreads);

/// A vector in the shape that broadcasts along the first axis of `like`.
Tensor along_rows(const Tensor& vector, const Tensor& like);

}  // namespace switchback::models
