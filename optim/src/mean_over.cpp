#include <algorithm>
#include <numeric>
#include <switchback/optim/mean_over.hpp>

#include "require.hpp"

namespace switchback::detail {

std::size_t count_examples(std::int64_t examples) {
  require(examples > 0, "mean_over: the number of examples", static_cast<double>(examples),
          "at least 1");
  return static_cast<std::size_t>(examples);
}

Tensor rows_tensor(std::span<const std::int64_t> rows) {
  return Tensor::generate<std::int64_t>({rows.size()}, [&](std::span<std::int64_t> elements) {
    std::ranges::copy(rows, elements.begin());
  });
}

Tensor all_rows(std::size_t examples) {
  return Tensor::generate<std::int64_t>({examples}, [](std::span<std::int64_t> elements) {
    std::ranges::iota(elements, std::int64_t{0});
  });
}

}  // namespace switchback::detail
