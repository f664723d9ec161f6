#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <switchback/error.hpp>
#include <switchback/ops/random.hpp>
#include <utility>

namespace switchback {

namespace {

/// A fraction with as many bits as T holds: one with more could round up to 1.
template <std::floating_point T>
T fraction(std::uint64_t bits) {
  constexpr int digits = std::numeric_limits<T>::digits;
  return static_cast<T>(bits >> (64 - digits)) / static_cast<T>(std::uint64_t{1} << digits);
}

/// Marsaglia's polar method: a point of the unit disc, at squared radius s, times
/// sqrt(-2 log(s) / s).
std::array<double, 2> normal_pair(Random& random) {
  while (true) {
    const double u = 2 * random.uniform() - 1;
    const double v = 2 * random.uniform() - 1;
    const double s = u * u + v * v;
    if (s > 0 && s < 1) {
      const double factor = std::sqrt(-2 * std::log(s) / s);
      return {u * factor, v * factor};
    }
  }
}

template <class Fill>
Tensor generate_floating(std::string_view name, Shape shape, DType dtype, const Fill& fill) {
  if (!is_floating(dtype)) {
    throw Error(fmt::format("Random::{}: dtype is {}, but must be float32 or float64", name,
                            to_string(dtype)));
  }
  return dtype == DType::float32 ? Tensor::generate<float>(std::move(shape), fill)
                                 : Tensor::generate<double>(std::move(shape), fill);
}

}  // namespace

double Random::uniform() {
  return fraction<double>(engine_());
}

Tensor Random::uniform(Shape shape, DType dtype) {
  return generate_floating("uniform", std::move(shape), dtype, [&]<class T>(std::span<T> elements) {
    for (T& element : elements) {
      element = fraction<T>(engine_());
    }
  });
}

Tensor Random::normal(Shape shape, DType dtype) {
  return generate_floating("normal", std::move(shape), dtype, [&]<class T>(std::span<T> elements) {
    std::array<double, 2> pair{};
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (i % 2 == 0) {
        pair = normal_pair(*this);
      }
      elements[i] = static_cast<T>(pair[i % 2]);
    }
  });
}

std::uint64_t Random::below(std::uint64_t n) {
  if (n == 0) {
    throw Error("Random::below: n is 0, but must be at least 1");
  }
  // Leaving out the lowest 2^64 mod n draws leaves a multiple of n.
  const std::uint64_t surplus = (std::uint64_t{0} - n) % n;
  std::uint64_t draw = engine_();
  while (draw < surplus) {
    draw = engine_();
  }
  return draw % n;
}

}  // namespace switchback
