// Assertions on tensors, and on the errors that they throw.
#pragma once

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <limits>
#include <switchback/autodiff.hpp>

namespace sb = switchback;

namespace support {

using Array = xt::xarray<double>;
using Indices = xt::xarray<std::int64_t>;
using Verdict = boost::test_tools::predicate_result;
using sb::Params;
using sb::Shape;
using sb::Tensor;

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline Verdict failure(const std::string& reason) {
  Verdict verdict(false);
  verdict.message() << reason;
  return verdict;
}

/// Equal shapes, and elements within `tolerance` times the larger of `scale` and their own size.
/// NaN matches NaN.
inline Verdict near(const Tensor& got, const Tensor& want, double tolerance = 1e-14,
                    double scale = 0) {
  if (got.shape() != want.shape()) {
    return failure(fmt::format("the shape is {}, not {}", got.shape(), want.shape()));
  }
  const Array ours = got.array();
  const Array theirs = want.array();
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const double a = ours.flat(i);
    const double b = theirs.flat(i);
    const bool is_close =
        std::isfinite(b) && std::abs(a - b) <= tolerance * std::max(std::abs(b), scale);
    if (a != b && !is_close && !(std::isnan(a) && std::isnan(b))) {
      return failure(fmt::format("element {} is {}, not {}", i, a, b));
    }
  }
  return true;
}

inline Verdict same(const Tensor& got, const Tensor& want) {
  return near(got, want, 0);
}

/// Whether `call` throws an sb::Error whose message holds all of `words`.
template <class Call>
Verdict refuses(Call call, std::initializer_list<std::string_view> words) {
  try {
    static_cast<void>(call());
  } catch (const sb::Error& error) {
    for (const std::string_view word : words) {
      if (!std::string_view(error.what()).contains(word)) {
        return failure(fmt::format("\"{}\" is not in: {}", word, error.what()));
      }
    }
    return true;
  }
  return failure("nothing was thrown");
}

}  // namespace support
