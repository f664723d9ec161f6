#include "ops/linalg/spectrum.hpp"

#include <fmt/format.h>

#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

namespace switchback::detail {

Tensor decompose(std::string_view operation, const Op& op, const Tensor& A, std::size_t size) {
  Tensor packed = computed(record(op, A.dtype(), with_batch_of(A, {size}), {A}));
  require_finite(operation, A);
  inspect(operation, packed, [&](auto all) {
    for (std::size_t first = 0; first < all.size(); first += size) {
      if (std::isnan(all[first])) {
        throw DomainError(
            fmt::format("{}: LAPACK did not converge on {}. Scale its elements toward 1.",
                        operation, name_of_matrix(A, first / size)));
      }
    }
  });
  return packed;
}

Tensor unpack(const Op& op, const Tensor& A, const Tensor& packed, std::size_t offset,
              const Shape& extents) {
  return record(op, A.dtype(), with_batch_of(A, extents), {A, packed},
                {.parameter = static_cast<std::int64_t>(offset)});
}

Tensor gaps(const Tensor& values) {
  return expand_dims(values, -2) - expand_dims(values, -1);
}

Tensor resolution(const Tensor& values) {
  const double roundings = 8 * std::sqrt(static_cast<double>(values.shape(-1)));
  return per_matrix(roundings * epsilon_of(values.dtype()) * amax(abs(values), -1));
}

Tensor ties(const Tensor& values) {
  return abs(gaps(values)) <= resolution(values);
}

Tensor shared_among_ties(const Tensor& adjoint, const Tensor& values) {
  // Tiny values of a badly scaled matrix can be exact, and their slopes far apart.
  const Tensor closeness = std::sqrt(epsilon_of(values.dtype())) * abs(expand_dims(values, -1));
  const Tensor is_tied = ties(values) && abs(gaps(values)) <= closeness;
  return sum(where(is_tied, expand_dims(adjoint, -2), 0), -1) /
         sum(cast(is_tied, values.dtype()), -1);
}

}  // namespace switchback::detail
