// What a gradient check found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <switchback/format.hpp>
#include <vector>

namespace switchback {

enum class Verdict : std::uint8_t {
  pass,       ///< agrees, and an error of 1% would have shown
  fail,       ///< disagrees by far more than the differences can be off
  undecided,  ///< finite differences cannot tell at this point
};

/// The gradient against finite differences, along one component or one random direction.
struct SlopeCheck {
  std::string name;  ///< as in "W(3, 4)" or "W, direction 2"
  Verdict verdict = Verdict::undecided;
  double claimed = 0;   ///< the slope according to the gradient
  double measured = 0;  ///< the slope according to differences of the function
  double error = 0;     ///< how far off `measured` may be
  double step = 0;      ///< the shortest step behind `measured`
  std::string doubt;    ///< if undecided: why, and what to try
};

struct GradientCheck {
  Verdict verdict = Verdict::undecided;
  std::string reason;
  std::vector<SlopeCheck> slopes;  ///< the worst first
  std::size_t evaluations = 0;     ///< of the function, for the differences

  /// True only for `pass`.
  explicit operator bool() const { return verdict == Verdict::pass; }
};

std::string_view to_string(Verdict verdict);

/// The verdict and its reason, then a table of the worst slopes that did not pass.
std::string to_string(const GradientCheck& check);

template <>
inline constexpr bool prints_as_text<Verdict> = true;
template <>
inline constexpr bool prints_as_text<GradientCheck> = true;

}  // namespace switchback
