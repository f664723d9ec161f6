#pragma once

#include <filesystem>
#include <string>
#include <switchback/check/plain_point.hpp>
#include <switchback/optim/files.hpp>
#include <switchback/optim/result.hpp>

namespace switchback {

namespace detail {

std::string history_csv(const std::vector<Snapshot<Params>>& history);

template <class X>
Params blocks_of_result(const X& x) {
  if constexpr (Point<X>) {
    return named_blocks(x);
  } else {
    return plain_blocks(x);
  }
}

}  // namespace detail

/// A row for each point of the history: iteration, value, largest_gradient, step, and each element
/// of x. Throws unless the run kept its history.
template <class X>
std::string history_csv(const Result<X>& result) {
  std::vector<Snapshot<Params>> history;
  history.reserve(result.history.size());
  for (const auto& [x, value, largest_gradient, step] : result.history) {
    history.push_back({detail::blocks_of_result(x), value, largest_gradient, step});
  }
  return detail::history_csv(history);
}

template <class X>
void save_history(const Result<X>& result, const std::filesystem::path& path) {
  detail::replace_file(path, history_csv(result));
}

}  // namespace switchback
