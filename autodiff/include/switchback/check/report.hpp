// What a check found.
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
  fail,       ///< disagrees by far more than the measurement can be off
  undecided,  ///< the measurement cannot tell at this point
};

/// The kind of mistake that fits the numbers of a failure.
enum class Mistake : std::uint8_t {
  none,               ///< the check did not fail
  unknown,            ///< no pattern fits
  sign,               ///< flipped
  factor,             ///< the slopes are multiplied by one number
  zero,               ///< slopes were left at zero
  not_finite,         ///< NaN or infinity, where the function is smooth
  shifted,            ///< the right slopes, some places off
  swapped,            ///< the right slopes, in one another's places
  transposed,         ///< the right slopes, with rows for columns
  block,              ///< one block, row, column or run is wrong, with no other pattern
  constant_term,      ///< a term is missing that does not change with x
  proportional_term,  ///< a term c x is missing, as of a squared penalty
  absolute_term,      ///< a term c x / |x| is missing, as of an L1 penalty
  shape,              ///< the result has the wrong shape
  adjoint,            ///< a pullback ignores its adjoint
  state,              ///< a pullback goes wrong when its op is used twice
};

/// What the claimed slopes were held against.
enum class Reference : std::uint8_t { differences, tape };

/// One claimed slope against its measurement, along a component or a random direction.
struct SlopeCheck {
  std::string name;  ///< as in "W(3, 4)" or "W, direction 2"
  Verdict verdict = Verdict::undecided;
  double claimed = 0;
  double measured = 0;
  double error = 0;   ///< how far off `measured` may be
  double step = 0;    ///< the shortest step behind `measured`; 0 for the tape
  std::string doubt;  ///< if undecided: why, and what to try
};

struct GradientCheck;

/// The verdict, its reason and the diagnosis, then a table of the worst slopes that did not pass.
std::string to_string(const GradientCheck& check);

namespace detail {

/// GoogleTest's AssertionResult, known by what it can do.
template <class R>
concept AssertionResult = requires(R result, std::string text) {
  result.failure_message();
  result << text;
};

}  // namespace detail

struct GradientCheck {
  Verdict verdict = Verdict::undecided;
  std::string reason{};
  std::vector<SlopeCheck> slopes{};  ///< the worst first
  std::size_t evaluations = 0;       ///< of the function
  Mistake mistake = Mistake::none;
  std::string diagnosis{};      ///< the mistake in words, and where it lies
  std::vector<double> point{};  ///< where `slopes` were measured, flat
  Reference reference = Reference::differences;

  /// True only for `pass`.
  explicit operator bool() const { return verdict == Verdict::pass; }

  /// Makes the report the message of EXPECT_TRUE(check).
  template <detail::AssertionResult R>
  operator R() const {
    return R(verdict == Verdict::pass) << to_string(*this);
  }
};

/// The names as they are spelled in code.
std::string_view to_string(Verdict verdict);
std::string_view to_string(Mistake mistake);

template <>
inline constexpr bool prints_as_text<Verdict> = true;
template <>
inline constexpr bool prints_as_text<Mistake> = true;
template <>
inline constexpr bool prints_as_text<GradientCheck> = true;

}  // namespace switchback
