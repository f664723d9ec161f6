#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/slope/judge.hpp"
#include "check/witness/witness.hpp"

namespace switchback::check {

/// Gathers the findings at one point, and what each tells of the others: how much an output varies,
/// and how noisy it is.
class Findings {
 public:
  Findings(std::size_t outputs, std::size_t inputs)
      : variations_(outputs), noises_(outputs), steepest_(outputs > 1 ? inputs : 0) {}

  void add(std::size_t index, std::size_t output, Finding finding);
  void add_direction(std::string name, Finding finding);

  /// For `Claim::known_noise`.
  [[nodiscard]] std::optional<double> known_noise(std::size_t output) const;

  void move_into(Examination& examination);

 private:
  struct Component {
    std::size_t index;
    std::size_t output;
    Finding finding;
  };

  void learn(std::size_t output, const Finding& finding);

  std::vector<Component> components_;
  std::vector<Finding> directions_;
  std::vector<Variation> variations_;
  Vector noises_;
  Vector steepest_;  ///< the largest slope that passed in each column, if there are several rows
  bool has_failed_ = false;
};

}  // namespace switchback::check
