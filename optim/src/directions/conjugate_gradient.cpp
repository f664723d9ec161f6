#include <algorithm>
#include <cmath>
#include <switchback/optim/methods.hpp>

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
    double g_dot_y = 0;
    double before = 0;
    double now = 0;
    double g_dot_p = 0;
#pragma omp simd reduction(+ : g_dot_y, before, now, g_dot_p)
    for (std::size_t i = 0; i < at.previous_gradient.size(); ++i) {
      const double g = unit * at.gradient[i];
      const double previous = unit * at.previous_gradient[i];
      g_dot_y += g * (g - previous);
      before += previous * previous;
      now += g * g;
      g_dot_p += g * (unit * last_[i]);
    }
    const double beta = g_dot_y / before;
    return beta > 0 && std::isfinite(beta) && beta * g_dot_p < 0.99 * now ? beta : 0;
  }

  detail::Vector last_;
};

}  // namespace

ConjugateGradient::operator Method() const {
  return {PolakRibiere{}, step};
}

}  // namespace switchback
