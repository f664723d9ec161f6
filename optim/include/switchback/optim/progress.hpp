// Watching a run.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

namespace switchback {

/// What a callback sees after each step.
struct Progress {
  std::size_t iteration = 0;                      ///< the steps taken, this one included
  std::optional<std::size_t> total_iterations{};  ///< known in a mini-batch run
  std::size_t epoch = 0;                          ///< from 1; 0 in a full-batch run
  std::size_t epochs = 0;
  std::size_t evaluations = 0;
  /// The objective at `x`; in a mini-batch run, its mean over this epoch's examples so far.
  double value = 0;
  double largest_gradient = 0;  ///< in absolute value, of the latest gradient's elements
  double step = 0;
  std::span<const double> x{};  ///< flat, and valid during the call
};

/// A callback's answer.
enum class Next : std::uint8_t { proceed, stop };

/// Holds a function of a Progress that returns nothing or a Next. Each run works on its own copy.
class Callback {
 public:
  Callback() = default;

  template <class F>
    requires(!std::same_as<F, Callback> && std::invocable<F&, const Progress&>)
  Callback(F function) {  // NOLINT(performance-unnecessary-value-param): the closure takes it
    using Answer = std::invoke_result_t<F&, const Progress&>;
    if constexpr (std::is_void_v<Answer>) {
      function_ = [function = std::move(function)](const Progress& progress) mutable {
        function(progress);
        return Next::proceed;
      };
    } else {
      static_assert(std::same_as<Answer, Next>,
                    "a callback returns nothing, or Next::proceed or Next::stop");
      function_ = std::move(function);
    }
  }

  explicit operator bool() const { return static_cast<bool>(function_); }

  Next operator()(const Progress& progress) {
    return function_ ? function_(progress) : Next::proceed;
  }

 private:
  std::function<Next(const Progress&)> function_;
};

}  // namespace switchback
