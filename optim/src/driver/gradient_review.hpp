#pragma once

#include <switchback/optim/session.hpp>

namespace switchback::detail {

/// Checks a hand-written gradient if the way that a run ended leaves it in doubt, and amends the
/// result if it is wrong. The function is not called outside the `bounds`.
void review_gradient(const Problem& problem, const Bounds& bounds, FlatResult& result);

}  // namespace switchback::detail
