// If a mean of gradients from the box is 0, the box holds a stationary point, whether the objective
// is smooth, kinked, singular or noisy. If none is, the mean r nearest to 0 points the way down. So
// we walk to the box's wall along -r. If the objective still falls there, there is no minimum here;
// if not, that gradient joins the others and shrinks r. On a quadratic this is the minimal residual
// method, which cancels the steep directions first and so uncovers the shallow ones.
#include "stopping/survey.hpp"

#include <algorithm>
#include <ranges>
#include <switchback/ops/random.hpp>

#include "stopping/far_look.hpp"
#include "stopping/hull.hpp"
#include "stopping/rim.hpp"
#include "stopping/soundings.hpp"

namespace switchback::detail {

namespace {

// Sizes of r, element by element, relative to how much the gradient varies over the box.
constexpr double rounding_level = 1e-11;
constexpr double wanted_level = 1e-5;
constexpr double required_level = 1e-3;

/// Of a weighted element of the gradient, where the largest is about 1.
constexpr double faint_level = 1e-9;

constexpr std::size_t most_samples = 40;

class Surveyor {
 public:
  Surveyor(Objective& objective, const Sample& centre, View radius)
      : objective_(objective),
        centre_(centre),
        radius_(radius),
        probe_(centre.x),
        soundings_(centre),
        offset_(radius.size()),
        swing_(radius.size()),
        weight_(radius.size()),
        residual_(radius.size()) {}

  Survey run(View start, std::size_t effort) {
    const Terrain terrain = classify(start, effort);
    return {terrain, sharpest_bend_, std::move(swing_)};
  }

 private:
  Terrain classify(View start, std::size_t effort) {
    if (!probe_a_line() || !probe_at_random()) {
      return Terrain::undefined;
    }
    if (beside_pole()) {
      return Terrain::pole;
    }
    if (on_plateau(start)) {
      return Terrain::plateau;
    }
    estimate_noise();
    const Terrain terrain = examine_in_groups(start, effort);
    return terrain == Terrain::minimum && falls_further_out(start) ? Terrain::incline : terrain;
  }

  /// A cusp like |x|^p rises by 1/p of its slope times the distance; a pole by far more.
  [[nodiscard]] bool beside_pole() const {
    double steepness = 0;
    double tangent = 0;
    for (std::size_t i = 0; i < offset_.size(); ++i) {
      steepness += std::abs(centre_.gradient[i] * offset_[i]);
      tangent += std::abs(probe_.gradient[i] * offset_[i]);
    }
    return steepness > 1e6 * tangent && tangent > 0 && probe_.value - centre_.value > 12 * tangent;
  }

  bool falls_further_out(View start) {
    choose_weights();
    const Vector flattest = soundings_.flattest_direction(weight_);
    return falls_away(objective_, centre_, start, flattest.empty() ? offset_ : flattest, radius_,
                      soundings_.value_noise(objective_.epsilon()));
  }

  /// All the elements together, and then on their own those that the others could hide.
  Terrain examine_in_groups(View start, std::size_t effort) {
    const Vector aside = probe_.gradient;
    choose_weights();
    Terrain terrain = examine(aside, effort);
    if (terrain != Terrain::minimum) {
      return terrain;
    }
    // A symmetry can hold elements on a saddle from the start, too few to show among the others.
    if (focus(
            [&](std::size_t i) { return centre_.x[i] == start[i] && centre_.gradient[i] == 0; })) {
      terrain = examine(aside, effort);
    }
    // Others may matter so little that the hull's rounding has hidden them.
    choose_weights();
    noise_level_ = 0;
    const auto is_faint = [&](std::size_t i) { return weight_[i] * spread(i) < faint_level; };
    while (terrain == Terrain::minimum && focus(is_faint)) {
      terrain = examine(aside, effort);
    }
    return terrain;
  }

  /// Of the elements that have a weight. `aside` is a gradient from anywhere but the centre.
  Terrain examine(View aside, std::size_t effort) {
    const std::size_t size = radius_.size();
    const Terrain level = descend(centre_.gradient, std::min(2 * size, std::size_t{4}) + effort);
    if (level != Terrain::minimum) {
      return level;
    }
    if (!settle() || !within_swing()) {
      return Terrain::slope;
    }
    // The centre's own gradient would hide a saddle, so look again without it.
    const Terrain around = descend(aside, std::min(2 * size, std::size_t{4}) + effort / 2);
    return around == Terrain::slope ? Terrain::saddle : around;
  }

  /// Samples at x + fraction offset.
  bool probe(double fraction) {
    add_scaled(centre_.x, fraction, offset_, probe_.x);
    objective_.evaluate(probe_);
    if (!probe_.finite()) {
      return false;
    }
    soundings_.add(probe_);
    for (std::size_t i = 0; i < swing_.size(); ++i) {
      swing_[i] = std::max(swing_[i], std::abs(probe_.gradient[i] - centre_.gradient[i]));
    }
    return true;
  }

  bool probe_at_random() {
    for (std::size_t i = 0; i < offset_.size(); ++i) {
      const double draw = random_.uniform() - 0.5;
      const double half = std::copysign(radius_[i] * (0.5 + std::abs(draw)), draw) / 2;
      // An offset that x can take exactly, so that the rounding of x does not pass for roughness.
      const double x = centre_.x[i];
      offset_[i] = 2 * (objective_.rounded(i, x + half) - objective_.rounded(i, x));
    }
    return probe(1);
  }

  /// Differences of the gradient at x - d, x, x + d/2 and x + d. The second is the bend; the third
  /// leaves out a smooth bend, and is the roughness.
  bool probe_a_line() {
    if (!probe_at_random()) {
      return false;
    }
    const Vector ahead = probe_.gradient;
    if (!probe(-1)) {
      return false;
    }
    const Vector behind = probe_.gradient;
    if (!probe(0.5)) {
      return false;
    }
    const Vector& middle = centre_.gradient;
    const auto bend = [&](std::size_t i) { return ahead[i] + behind[i] - 2 * middle[i]; };
    bend_ = against_swing(bend);
    sharpest_bend_ = bend_;
    for (std::size_t i = 0; i < swing_.size(); ++i) {
      const double noise = 1e4 * bend_ + 8 * rounding(i);
      if (swing_[i] > 0) {
        sharpest_bend_ = std::max(sharpest_bend_, std::abs(bend(i)) / swing_[i] - noise);
      }
    }
    roughness_ = against_swing([&](std::size_t i) {
      return probe_.gradient[i] - (3 * ahead[i] + 6 * middle[i] - behind[i]) / 8;
    });
    return true;
  }

  /// The size of a change in the gradient, given element by element, relative to the swing.
  template <class Change>
  [[nodiscard]] double against_swing(const Change& change) const {
    const double unit = normalizer(largest(radius_));
    double size = 0;
    double swing = 0;
    for (std::size_t i = 0; i < swing_.size(); ++i) {
      size += unit * radius_[i] * std::abs(change(i));
      swing += unit * radius_[i] * swing_[i];
    }
    return swing > 0 ? size / swing : 0;
  }

  /// A gradient that underflowed looks like that of a satisfied hinge, except at its rim. One with
  /// no rim is of a parameter that does not matter, unless the run has moved it or no other does.
  bool on_plateau(View start) {
    const auto elements = std::views::iota(std::size_t{0}, swing_.size());
    const auto has_moved = [&](std::size_t i) { return is_flat(i) && start[i] != centre_.x[i]; };
    if (std::ranges::any_of(elements, has_moved)) {
      return rim_towards(start, 1) != Rim::rises;
    }
    // With no path to retrace, the origin is the best guess.
    if (std::ranges::all_of(elements, [&](std::size_t i) { return is_flat(i); })) {
      return rim_towards(start, 0) != Rim::rises;
    }
    return rim_towards(start, 1.0 / 64) == Rim::fades || rim_towards(start, 64) == Rim::fades;
  }

  /// As the flat elements go to `factor` times those of `point`.
  Rim rim_towards(View point, double factor) {
    Vector outside = centre_.x;
    for (std::size_t i = 0; i < outside.size(); ++i) {
      outside[i] = is_flat(i) ? factor * point[i] : outside[i];
    }
    return outside == centre_.x ? Rim::none : find_rim(objective_, centre_, std::move(outside));
  }

  [[nodiscard]] bool is_flat(std::size_t i) const { return spread(i) < objective_.smallest(i); }

  [[nodiscard]] double spread(std::size_t i) const {
    return std::max(swing_[i], std::abs(centre_.gradient[i]));
  }

  /// The rounding of an element, relative to its radius.
  [[nodiscard]] double rounding(std::size_t i) const {
    return objective_.epsilon() * std::abs(centre_.x[i]) / radius_[i];
  }

  /// Units in which each element's curvature is about 1, so that none hides behind a steeper one.
  void choose_weights() {
    for (std::size_t i = 0; i < weight_.size(); ++i) {
      weight_[i] = spread(i) > 0 ? std::sqrt(radius_[i]) / std::sqrt(spread(i)) : 0;
    }
    focus([](std::size_t) { return true; });
  }

  /// Leaves a weight only on the elements to `keep`, and tells whether there are any.
  template <class Keep>
  bool focus(const Keep& keep) {
    double unit = 0;
    for (std::size_t i = 0; i < weight_.size(); ++i) {
      weight_[i] = keep(i) ? weight_[i] : 0;
      unit = std::max(unit, weight_[i] * spread(i));
    }
    scale(normalizer(unit), weight_, weight_);
    return unit > 0;
  }

  /// Rounding can tilt a flat direction, and the same way all over the box. Roughness measures it,
  /// up to what the rounding of x would explain; a sharp bend is a kink, and excuses nothing.
  void estimate_noise() {
    const double explained = against_swing([&](std::size_t i) { return swing_[i] * rounding(i); });
    noise_level_ = bend_ < 0.1 ? std::min(2 * roughness_, 8 * explained) : 0;
  }

  void include(View gradient) {
    Vector weighted(gradient.size());
    std::ranges::transform(gradient, weight_, weighted.begin(), std::multiplies());
    hull_.add(std::move(weighted));
    hull_.nearest(residual_);
    ++samples_;
    double squared = 0;
    for (std::size_t i = 0; i < residual_.size(); ++i) {
      const double relative = weight_[i] > 0 ? residual_[i] / (weight_[i] * spread(i)) : 0;
      if (std::abs(relative) > rounding_level) {
        squared += relative * relative;
      } else {
        residual_[i] = 0;
      }
    }
    level_ = std::sqrt(squared / static_cast<double>(residual_.size()));
  }

  /// Starts a hull from `gradient`, and takes up to `count` walks.
  Terrain descend(View gradient, std::size_t count) {
    hull_ = {};
    samples_ = 0;
    include(gradient);
    while (level_ > noise_level_ && samples_ <= std::min(count, most_samples)) {
      if (const Terrain found = walk(); found != Terrain::minimum) {
        return found;
      }
    }
    return Terrain::minimum;
  }

  /// With many parameters r does not reach 0, but the smaller it gets, the less it can hide.
  bool settle() {
    const double wanted = std::max({wanted_level, std::sqrt(objective_.epsilon()), noise_level_});
    while (level_ > wanted && samples_ <= most_samples) {
      if (walk() != Terrain::minimum) {
        return false;
      }
    }
    return level_ <= std::max(required_level, noise_level_);
  }

  /// Walks to the wall along -r. Along a flat direction the slope is rounding noise of either sign,
  /// so a fall must show at several places to count.
  Terrain walk() {
    double reach = 0;
    const double unit = normalizer(largest(residual_));
    const double weight_unit = normalizer(largest(weight_));
    for (std::size_t i = 0; i < offset_.size(); ++i) {
      offset_[i] = -(unit * residual_[i]) * (weight_unit * weight_[i]);
      reach = std::max(reach, std::abs(offset_[i]) / radius_[i]);
    }
    const Vector direction = offset_;
    scale(1 / reach, offset_, offset_);
    for (const double fraction : {1.0, 0.89, 0.77, 0.63, 0.52, 0.41}) {
      if (!probe(fraction)) {
        return Terrain::undefined;
      }
      if (dot(probe_.gradient, direction) >= 0) {
        include(probe_.gradient);
        return Terrain::minimum;
      }
    }
    return Terrain::slope;
  }

  /// Whether each element of the gradient varies enough over the box to reach 0.
  [[nodiscard]] bool within_swing() const {
    for (std::size_t i = 0; i < swing_.size(); ++i) {
      if (std::abs(centre_.gradient[i]) > 2 * swing_[i]) {
        return false;
      }
    }
    return true;
  }

  Objective& objective_;
  const Sample& centre_;
  View radius_;
  Random random_{0};
  Sample probe_;
  Soundings soundings_;
  Vector offset_;
  Vector swing_;
  double bend_ = 0;
  double sharpest_bend_ = 0;  ///< or that of one element, if it stands far out
  double roughness_ = 0;
  double noise_level_ = 0;
  Vector weight_;
  Hull hull_;
  std::size_t samples_ = 0;
  Vector residual_;   ///< r, weighted
  double level_ = 0;  ///< the root mean square of r's relative sizes
};

}  // namespace

Survey survey(Objective& objective, const Sample& centre, View start, View radius,
              std::size_t effort) {
  return Surveyor(objective, centre, radius).run(start, effort);
}

}  // namespace switchback::detail
