#include "check/witness/findings.hpp"

#include <algorithm>
#include <cmath>

namespace switchback::check {

void Findings::add(std::size_t index, std::size_t output, Finding finding) {
  learn(output, finding);
  if (!steepest_.empty() && finding.check.verdict == Verdict::pass) {
    double& steepest = steepest_[index % steepest_.size()];
    steepest = std::max(steepest, std::abs(finding.check.claimed));
  }
  components_.push_back({index, output, std::move(finding)});
}

void Findings::add_direction(std::string name, Finding finding) {
  learn(0, finding);
  finding.check.name = std::move(name);
  directions_.push_back(std::move(finding));
}

std::optional<double> Findings::known_noise(std::size_t output) const {
  return has_failed_ ? std::optional(noises_[output]) : std::nullopt;
}

void Findings::move_into(Examination& examination) {
  examination.components.reserve(components_.size());
  for (auto& [index, output, finding] : components_) {
    judge_against_others(finding, variations_[output],
                         steepest_.empty() ? 0 : steepest_[index % steepest_.size()]);
    examination.components.push_back({index, std::move(finding.check), finding.tolerance});
  }
  std::ranges::sort(examination.components, {}, &Observation::index);
  for (Finding& finding : directions_) {
    judge_against_others(finding, variations_[0]);
    examination.directions.push_back(std::move(finding.check));
  }
}

void Findings::learn(std::size_t output, const Finding& finding) {
  Variation& variation = variations_[output];
  variation = {std::max(variation.total, finding.variation.total),
               std::max(variation.rate, finding.variation.rate)};
  if (finding.check.verdict != Verdict::fail) {
    return;
  }
  has_failed_ = true;
  if (noises_[output] == 0) {
    noises_[output] = finding.check.error * finding.check.step;
  }
}

}  // namespace switchback::check
