// The compiled side of a search over Params with constraints.
#pragma once

#include <functional>
#include <switchback/optim/problem.hpp>
#include <switchback/tape/params.hpp>

namespace switchback::detail {

struct ParamsProblem {
  /// `rows` means nothing unless there are `examples`.
  std::function<Tensor(Params&, const Tensor& rows)> objective{};
  Params start{};
  Goal goal = Goal::minimum;
  std::size_t examples = 0;
};

/// Searches in free coordinates, and reports on the natural scale.
Result<Params> optimize(const ParamsProblem& problem, const Method& method, const Options& options);
Result<Params> optimize(const ParamsProblem& problem, const Method& method,
                        const BatchOptions& options);

}  // namespace switchback::detail
