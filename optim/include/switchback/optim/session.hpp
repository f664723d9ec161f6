// The compiled side of an Optimizer.
#pragma once

#include <filesystem>
#include <memory>
#include <switchback/optim/method.hpp>
#include <switchback/optim/options.hpp>
#include <switchback/optim/problem.hpp>
#include <switchback/optim/result.hpp>
#include <vector>

namespace switchback::detail {

using FlatResult = Result<std::vector<double>>;

/// A run on flat vectors, in the caller's coordinates.
class Session {
 public:
  Session(Problem problem, const Method& method, const Options& options);
  Session(Problem problem, const Method& method, const BatchOptions& options);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  bool step();
  [[nodiscard]] const Progress& progress() const;
  FlatResult result();
  FlatResult finish();
  void save(const std::filesystem::path& path);
  void load(const std::filesystem::path& path);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace switchback::detail
