// Methods that divide each element's step by a running size of its gradient.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <switchback/optim/methods.hpp>

#include "directions/elementwise.hpp"
#include "kernels/vectorized.hpp"
#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::elementwise_method;
using detail::flushed;
using detail::larger;
using detail::Vector;

/// Keeps the square of a slope, and sums of many, finite.
double capped(double slope) {
  constexpr double cap = 1e145;
  return larger(-cap, -larger(-cap, -slope));
}

/// Whether a mean square holds a spike so far above this slope that it would freeze the element for
/// the rest of the run. The element's averages then start again.
bool holds_spike(double mean_square, double slope) {
  constexpr double least_spike = 1e30;
  constexpr double least_ratio = 1e12;
  return mean_square > (slope == 0 ? HUGE_VAL : larger(least_ratio * slope * slope, least_spike));
}

void require_epsilon(std::string_view method, double epsilon) {
  detail::require(epsilon >= std::numeric_limits<float>::min() && std::isfinite(epsilon),
                  fmt::format("{}: epsilon", method), epsilon,
                  "finite, and positive even in float32");
}

/// v <- keep v + gain g^2: AdaGrad and RMSProp.
struct RootScaled {
  std::string_view name;
  double keep;
  double gain;
  double epsilon;
  Vector squares{};

  template <class Use>
  void update(const Iterate& at, double step, const Use& use) {
    detail::prepare(squares, at.x.size());
    const double* slopes = at.gradient.data();
    double* v = squares.data();
    detail::for_each_element(
        at.x.size(), [=, keep = keep, gain = gain, epsilon = epsilon](std::size_t i) {
          const double g = capped(slopes[i]);
          v[i] = flushed(keep * (holds_spike(v[i], g) ? g * g : v[i]) + gain * (g * g));
          use(i, -step * g / (std::sqrt(v[i]) + epsilon));
        });
  }

  void state(Archive& archive) {
    archive.match("method", name);
    archive.per_element("squares", squares);
  }
};

struct Delta {
  double decay;
  double epsilon;
  Vector squares{};
  Vector move_squares{};

  template <class Use>
  void update(const Iterate& at, double step, const Use& use) {
    detail::prepare(squares, at.x.size());
    detail::prepare(move_squares, at.x.size());
    const double* slopes = at.gradient.data();
    double* v = squares.data();
    double* u = move_squares.data();
    detail::for_each_element(at.x.size(), [=, decay = decay, epsilon = epsilon](std::size_t i) {
      const double g = capped(slopes[i]);
      v[i] = flushed(decay * (holds_spike(v[i], g) ? g * g : v[i]) + (1 - decay) * (g * g));
      const double d = g * std::sqrt((u[i] + epsilon) / (v[i] + epsilon));
      u[i] = flushed(decay * u[i] + (1 - decay) * (d * d));
      use(i, -step * d);
    });
  }

  void state(Archive& archive) {
    archive.match("method", "AdaDelta");
    archive.per_element("squares", squares);
    archive.per_element("move_squares", move_squares);
  }
};

/// Adam and its relatives.
template <bool KeepsPeak>
class Moments {
 public:
  template <class Settings>
  Moments(std::string_view name, std::string_view beta1_name, const Settings& settings,
          double weight_decay = 0)
      : name_(name),
        beta1_(beta1_name, settings.beta1),
        beta2_(settings.beta2),
        epsilon_(settings.epsilon),
        weight_decay_(weight_decay) {
    detail::require_fraction(fmt::format("{}: beta2", name), beta2_);
    require_epsilon(name, epsilon_);
  }

  template <class Use>
  void update(const Iterate& at, double step, const Use& use) {
    detail::prepare(means_, at.x.size());
    detail::prepare(squares_, at.x.size());
    peaks_.resize(KeepsPeak ? at.x.size() : 0);
    const double beta1 = beta1_(at.iteration);
    const double beta2 = beta2_;
    power1_ = flushed(power1_ * beta1);
    power2_ = flushed(power2_ * beta2);
    // The corrections for starting at 0, moved out of the loop.
    const double root = std::sqrt(1 - power2_);
    const double rate = step * root / (1 - power1_);
    const double floor = epsilon_ * root;
    const double shrink = step * weight_decay_;
    const double* x = at.x.data();
    const double* slopes = at.gradient.data();
    double* m = means_.data();
    double* v = squares_.data();
    double* peak = KeepsPeak ? peaks_.data() : v;
    detail::for_each_element(at.x.size(), [=](std::size_t i) {
      const double g = capped(slopes[i]);
      const bool restarts = holds_spike(peak[i], g);
      const double old_peak = restarts ? 0 : peak[i];
      m[i] = flushed(beta1 * (restarts ? 0 : m[i]) + (1 - beta1) * g);
      v[i] = flushed(restarts ? root * root * (g * g) : beta2 * v[i] + (1 - beta2) * (g * g));
      if constexpr (KeepsPeak) {
        peak[i] = larger(old_peak, v[i]);
      }
      use(i, -rate * m[i] / (std::sqrt(KeepsPeak ? peak[i] : v[i]) + floor) - shrink * x[i]);
    });
  }

  void state(Archive& archive) {
    archive.match("method", name_);
    archive("power1", power1_);
    archive("power2", power2_);
    archive.per_element("means", means_);
    archive.per_element("squares", squares_);
    archive.per_element("peaks", peaks_);
  }

 private:
  std::string_view name_;
  detail::Fraction beta1_;
  double beta2_;
  double epsilon_;
  double weight_decay_;
  double power1_ = 1;  ///< beta1^t
  double power2_ = 1;
  Vector means_;
  Vector squares_;
  Vector peaks_;
};

}  // namespace

AdaGrad::operator Method() const {
  require_epsilon("AdaGrad", epsilon);
  return elementwise_method(RootScaled{"AdaGrad", 1, 1, epsilon}, step);
}

RMSProp::operator Method() const {
  detail::require_fraction("RMSProp: decay", decay);
  require_epsilon("RMSProp", epsilon);
  return elementwise_method(RootScaled{"RMSProp", decay, 1 - decay, epsilon}, step);
}

AdaDelta::operator Method() const {
  detail::require_fraction("AdaDelta: decay", decay);
  require_epsilon("AdaDelta", epsilon);
  return elementwise_method(Delta{decay, epsilon}, step);
}

Adam::operator Method() const {
  return elementwise_method(Moments<false>("Adam", "Adam: beta1", *this), step);
}

AdamW::operator Method() const {
  detail::require_not_negative("AdamW: weight_decay", weight_decay);
  return elementwise_method(Moments<false>("AdamW", "AdamW: beta1", *this, weight_decay), step);
}

AMSGrad::operator Method() const {
  return elementwise_method(Moments<true>("AMSGrad", "AMSGrad: beta1", *this), step);
}

}  // namespace switchback
