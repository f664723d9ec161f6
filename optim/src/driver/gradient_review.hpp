#pragma once

#include <switchback/optim/session.hpp>

namespace switchback::detail {

/// Checks a hand-written gradient if the way that a run ended leaves it in doubt, and amends the
/// result if it is wrong. The function is not called outside the `bounds`, nor on more rows than a
/// batch has.
void review_gradient(const Problem& problem, const Bounds& bounds, std::size_t batch_size,
                     FlatResult& result);

}  // namespace switchback::detail
