// Loops that run with the widest vectors of the processor at hand.
#pragma once

#include <array>
#include <cstddef>

namespace switchback::detail {

#ifdef __x86_64__

template <class Loop>
[[gnu::target("avx512f,avx512dq,avx512vl"), gnu::flatten]] auto with_avx512(const Loop& loop) {
  return loop();
}

template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Loop& loop) {
  return loop();
}

#endif

/// Calls `loop`, which is compiled once for each instruction set.
template <class Loop>
auto vectorized(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
    return with_avx512(loop);
  }
  if (__builtin_cpu_supports("avx2")) {
    return with_avx2(loop);
  }
#endif
  return loop();
}

/// Calls `visit(i)` for each i below `count`. No call may depend on another.
template <class Visit>
void for_each_element(std::size_t count, const Visit& visit) {
  vectorized([&] {
    const Visit own = visit;  // so that its stores cannot change what it captured
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      own(i);
    }
  });
}

inline constexpr std::size_t lane_count = 16;

/// Running totals, side by side so that no addition waits for the last. Their number is fixed, so a
/// sum has the same bits with every instruction set.
struct Lanes {
  double& operator[](std::size_t lane) { return totals[lane]; }

  [[nodiscard]] double sum() const {
    return fold([](double a, double b) { return a + b; });
  }

  [[nodiscard]] double most() const {
    return fold([](double a, double b) { return a > b ? a : b; });
  }

  template <class Join>
  [[nodiscard]] double fold(Join join) const {
    auto left = totals;
    for (std::size_t half = lane_count / 2; half > 0; half /= 2) {
      for (std::size_t lane = 0; lane < half; ++lane) {
        left[lane] = join(left[lane], left[lane + half]);
      }
    }
    return left[0];
  }

  std::array<double, lane_count> totals{};
};

/// Calls `visit(i, lane, totals)` for each i below `count`, where `totals` is `Count` Lanes.
template <std::size_t Count, class Visit>
std::array<Lanes, Count> reduce_elements(std::size_t count, const Visit& visit) {
  return vectorized([&] {
    const Visit own = visit;
    std::array<Lanes, Count> totals{};
    const std::size_t whole = count - count % lane_count;
    for (std::size_t first = 0; first < whole; first += lane_count) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        own(first + lane, lane, totals);
      }
    }
    for (std::size_t i = whole; i < count; ++i) {
      own(i, i - whole, totals);
    }
    return totals;
  });
}

/// The sum of `term(i)` for each i below `count`.
template <class Term>
double sum_elements(std::size_t count, const Term& term) {
  const auto add = [term](std::size_t i, std::size_t lane, auto& totals) {
    totals[0][lane] += term(i);
  };
  return reduce_elements<1>(count, add)[0].sum();
}

}  // namespace switchback::detail
