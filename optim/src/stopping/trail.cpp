#include "stopping/trail.hpp"

#include <algorithm>

namespace switchback::detail {

namespace {

/// The stretches that one rate of descent is taken over, so that a zigzag averages out.
constexpr std::size_t span = 4;
constexpr std::size_t marks = 2 * span + 1;

void remember(Vector& latest, double number) {
  if (latest.size() == marks) {
    latest.erase(latest.begin());
  }
  latest.push_back(number);
}

}  // namespace

void Trail::note(const Sample& here, double stride, double travel) {
  steepest_ = std::max(steepest_, here.largest_gradient);
  const double stretch = travel / 50;
  reach_ += stride;
  if (newer_ && reach_ > stretch) {
    reach_ = 0;
    for (std::size_t i = 0; i < here.x.size(); ++i) {
      reach_ = larger(reach_, std::abs(here.x[i] - newer_->x[i]));
    }
  }
  if (!newer_ || reach_ > stretch) {
    reach_ = 0;
    std::swap(older_, newer_);
    newer_ = here;
    remember(travels_, travel);
    remember(values_, here.value);
  }
}

bool Trail::faded(const Sample& here, View radii, const Survey& survey, double epsilon) const {
  if (!older_) {
    return false;
  }
  // A slope that underflows or rounds to 0 ends in a cliff, which looks like a very faint kink.
  const double most = largest(survey.swing);
  const bool kinked = most > 1e-4 * older_->largest_gradient && survey.bend > 1e-3;
  if (most > 0 && most < (kinked ? 1e-12 * steepest_ : 1e-250 * std::min(steepest_, 1.0))) {
    return true;
  }
  Vector s(here.x.size());
  add_scaled(here.x, -1, older_->x, s);
  const double length = norm(s);
  scale(1 / length, s, s);
  const double drop = older_->value - here.value - 8 * epsilon * std::abs(here.value);
  const double along = std::max(std::abs(dot(older_->slopes(), s)), drop / length) / length;
  std::ranges::transform(s, s.begin(), [](double element) { return std::abs(element); });
  const double across = dot(s, survey.swing) / dot(s, radii);
  return along < 64 * epsilon * across;
}

bool Trail::still_falls(View swing) const {
  if (travels_.size() < marks || !std::ranges::is_sorted(travels_)) {
    return false;
  }
  const auto rate_from = [&](std::size_t i) {
    return (values_[i] - values_[i + span]) / (travels_[i + span] - travels_[i]);
  };
  const double earlier = rate_from(0);
  const double later = rate_from(span);
  // On the way into a quadratic minimum the ratio is about 0.4, and along 1 / x about 0.85.
  return later > 0.6 * earlier && later < 1.2 * earlier && later < 1e-6 * largest(swing);
}

void Trail::state(Archive archive) {
  archive("travels", travels_);
  archive("values", values_);
  archive.require(travels_.size() == values_.size() && values_.size() <= marks, "values");
  archive("steepest", steepest_);
  archive("reach", reach_);
  for (auto [name, sample] : {std::pair("older", &older_), std::pair("newer", &newer_)}) {
    bool exists = sample->has_value();
    archive(name, exists);
    if (exists) {
      (*sample ? **sample : sample->emplace(Vector())).state(archive.section(name));
    }
  }
}

}  // namespace switchback::detail
