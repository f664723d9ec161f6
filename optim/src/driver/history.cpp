#include "driver/history.hpp"

namespace switchback::detail {

void History::add(View x, double value, double largest_gradient, double step) {
  points_.insert(points_.end(), x.begin(), x.end());
  values_.push_back(value);
  largest_gradients_.push_back(largest_gradient);
  steps_.push_back(step);
}

void History::amend_last(double value, double largest_gradient) {
  if (!values_.empty()) {
    values_.back() = value;
    largest_gradients_.back() = largest_gradient;
  }
}

std::vector<Snapshot<Vector>> History::snapshots() const {
  std::vector<Snapshot<Vector>> snapshots;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const std::size_t size = points_.size() / values_.size();
    const View x = View(points_).subspan(i * size, size);
    snapshots.push_back({{x.begin(), x.end()}, values_[i], largest_gradients_[i], steps_[i]});
  }
  return snapshots;
}

void History::state(Archive archive) {
  archive("points", points_);
  archive("values", values_);
  archive("largest_gradients", largest_gradients_);
  archive("steps", steps_);
  const std::size_t count = values_.size();
  archive.require(largest_gradients_.size() == count && steps_.size() == count, "values");
}

}  // namespace switchback::detail
