#include "stopping/walled_survey.hpp"

#include <algorithm>

namespace switchback::detail {

namespace {

/// The objective as a function of the elements that are not pinned.
class Mirrored {
 public:
  Mirrored(Objective& objective, const Sample& centre) : objective_(objective), whole_(centre.x) {
    for (std::size_t i = 0; i < centre.x.size(); ++i) {
      if (!objective.walls().pins(centre, i)) {
        free_.push_back(i);
      }
    }
  }

  [[nodiscard]] bool empty() const { return free_.empty(); }

  [[nodiscard]] Vector gather(View whole) const {
    Vector part;
    part.reserve(free_.size());
    for (const std::size_t i : free_) {
      part.push_back(whole[i]);
    }
    return part;
  }

  [[nodiscard]] Vector scatter(View part) const {
    Vector whole(whole_.x.size());
    for (std::size_t k = 0; k < free_.size(); ++k) {
      whole[free_[k]] = part[k];
    }
    return whole;
  }

  [[nodiscard]] std::vector<bool> float32() const {
    std::vector<bool> part;
    part.reserve(free_.size());
    for (const std::size_t i : free_) {
      part.push_back(objective_.is_float32(i));
    }
    return part;
  }

  double evaluate(View y, std::span<double> gradient) {
    const Walls& walls = objective_.walls();
    for (std::size_t k = 0; k < free_.size(); ++k) {
      const auto [low, high] = walls.bounds(free_[k]);
      const double nearest = std::clamp(y[k], low, high);
      whole_.x[free_[k]] = std::clamp(nearest + (nearest - y[k]), low, high);
    }
    objective_.evaluate(whole_);
    for (std::size_t k = 0; k < free_.size(); ++k) {
      const double slope = whole_.walled_gradient[free_[k]];
      gradient[k] = whole_.x[free_[k]] == y[k] ? slope : -slope;
    }
    return whole_.value;
  }

 private:
  Objective& objective_;
  Sample whole_;
  std::vector<std::size_t> free_;
};

}  // namespace

Survey survey_within_walls(Objective& objective, const Sample& centre, View start, View radius,
                           std::size_t effort) {
  Mirrored mirrored(objective, centre);
  if (mirrored.empty()) {
    return {Terrain::minimum, 0, Vector(centre.x.size())};
  }
  Objective free([&](View y, Rows /*rows*/,
                     std::span<double> gradient) { return mirrored.evaluate(y, gradient); },
                 mirrored.float32());
  Sample free_centre(mirrored.gather(centre.x));
  free_centre.gradient = mirrored.gather(centre.slopes());
  free_centre.value = centre.value;
  free_centre.largest_gradient = centre.largest_gradient;
  Survey found = survey(free, free_centre, mirrored.gather(start), mirrored.gather(radius), effort);
  found.swing = mirrored.scatter(found.swing);
  return found;
}

}  // namespace switchback::detail
