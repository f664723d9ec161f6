#pragma once

#include <switchback/optim/direction.hpp>
#include <switchback/optim/step_rules.hpp>

namespace switchback {

/// Any direction with any step rule. The library's methods convert to this, and yours can.
struct Method {
  AnyDirection direction;
  Step step = Wolfe{};  ///< for a Mover, only of the steepest descent that follows its failure
};

}  // namespace switchback
