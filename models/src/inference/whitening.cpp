#include "inference/whitening.hpp"

#include <switchback/autodiff.hpp>

namespace switchback::inference {
namespace {

Tensor units_of(const Tensor& matrix) {
  const Tensor sizes = abs(diagonal(matrix));
  return where(sizes > 0, sqrt(sizes), 1);
}

Eigensystem spectrum_of(const Tensor& matrix) {
  return matrix.size() == 0 ? Eigensystem{zeros({0}), matrix}
                            : eigh((matrix + transpose(matrix)) / 2);
}

}  // namespace

std::vector<bool> Whitening::moves(const Tensor& map, double tolerance) const {
  const Tensor rows = map / units;
  const Tensor verdicts = norm(matmul(rows, flat), 1) > tolerance * norm(rows, 1);
  return {std::from_range, verdicts.elements<bool>()};
}

Whitening whiten(const Tensor& matrix, double least) {
  const auto [values, vectors] = spectrum_of(matrix);
  const auto flat = static_cast<std::size_t>(sum(values <= least).item());
  const auto rest = xt::range(flat, values.size());
  return {view(vectors, xt::all(), rest) / sqrt(view(values, rest)),
          view(vectors, xt::all(), xt::range(0, flat)), ones_like(values),
          values.size() == 0 ? 1 : values[0].item()};
}

Whitening whiten_balanced(const Tensor& matrix, double least) {
  const Tensor units = units_of(matrix);
  Whitening found = whiten(matrix / units / expand_dims(units, 1), least);
  found.basis = found.basis / expand_dims(units, 1);
  found.units = units;
  return found;
}

Whitening whiten_columns(const GramFunction& gram) {
  constexpr double trusted = 1e-5;
  constexpr double rounding = 1e-14;
  const Tensor G = gram(std::nullopt);
  if (Whitening found = whiten_balanced(G, trusted); found.least_eigenvalue > trusted) {
    return found;
  }
  const Tensor units = units_of(G);
  const auto [values, vectors] = spectrum_of(G / units / expand_dims(units, 1));
  const Tensor rough = vectors / sqrt(maximum(values, rounding * maximum(amax(values), 1)));
  const Tensor first = rough / expand_dims(units, 1);
  const Whitening second = whiten(gram(first), 1e-8);
  const Tensor spanning = matmul(rough, second.flat);
  const Tensor flat = matmul(spanning, whiten_balanced(gram_of(spanning), 0).basis);
  // With no part along the flat directions, the basis leads to the shortest of equal solutions.
  const Tensor basis = matmul(rough, second.basis);
  const Tensor shortest = basis - matmul(flat, matmul(transpose(flat), basis));
  return {shortest / expand_dims(units, 1), flat, units, values[0].item()};
}

Tensor gram_of(const Tensor& A, const std::optional<Tensor>& basis) {
  const Tensor turned = basis ? matmul(A, *basis) : A;
  return matmul(transpose(turned), turned);
}

}  // namespace switchback::inference
