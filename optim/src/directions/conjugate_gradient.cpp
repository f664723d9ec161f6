#include <algorithm>
#include <cmath>
#include <switchback/optim/methods.hpp>

#include "kernels/vectorized.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

class PolakRibiere {
 public:
  void direction(const Iterate& at, std::span<double> p) {
    const double beta = last_.empty() ? 0 : beta_at(at);
    last_.resize(p.size());
    detail::scale(beta, last_, last_);
    detail::add_scaled(last_, -1, at.gradient, last_);
    std::ranges::copy(last_, p.begin());
  }

  void state(Archive& archive) {
    archive.match("method", "ConjugateGradient");
    archive.per_element("last", last_);
  }

 private:
  /// 0 restarts from steepest descent, as is needed where p would not lead down.
  [[nodiscard]] double beta_at(const Iterate& at) const {
    const double unit = detail::normalizer(detail::largest(at.previous_gradient));
    const auto add = [at, unit, p = last_.data()](std::size_t i, std::size_t lane, auto& sums) {
      const double g = unit * at.gradient[i];
      const double previous = unit * at.previous_gradient[i];
      sums[0][lane] += g * (g - previous);
      sums[1][lane] += previous * previous;
      sums[2][lane] += g * g;
      sums[3][lane] += g * (unit * p[i]);
    };
    const auto [g_dot_y, before, now, g_dot_p] =
        detail::reduce_elements<4>(at.previous_gradient.size(), add);
    const double beta = g_dot_y.sum() / before.sum();
    return beta > 0 && std::isfinite(beta) && beta * g_dot_p.sum() < 0.99 * now.sum() ? beta : 0;
  }

  detail::Vector last_;
};

}  // namespace

ConjugateGradient::operator Method() const {
  return {PolakRibiere{}, step};
}

}  // namespace switchback
