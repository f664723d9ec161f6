#pragma once

#include <switchback/optim/session.hpp>
#include <vector>

#include "constraints/transform.hpp"
#include "vectors.hpp"

namespace switchback::detail {

/// A problem over Params with constraints, in coordinates that have none.
class FreeSpace {
 public:
  /// It refers to `problem`.
  explicit FreeSpace(const Problem& problem);
  FreeSpace(const FreeSpace&) = delete;
  FreeSpace& operator=(const FreeSpace&) = delete;
  ~FreeSpace() = default;

  [[nodiscard]] const Problem& problem() const { return free_; }
  [[nodiscard]] Vector natural(View free) const;
  /// Brings the point and the gradient to the natural scale, and sees whether `converged` holds
  /// there.
  void make_natural(FlatResult& found, std::size_t batch_size) const;

 private:
  [[nodiscard]] Blocks natural_blocks(Blocks free) const;

  const Problem& natural_;
  RecordedObjective objective_;
  std::vector<Transform> transforms_;
  Problem free_;
};

}  // namespace switchback::detail
