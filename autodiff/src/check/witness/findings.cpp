#include "check/witness/findings.hpp"

#include <algorithm>

namespace switchback::check {

void Findings::add(std::size_t index, std::size_t output, Finding finding) {
  learn(output, finding);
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
  std::ranges::sort(components_, {}, &Component::index);
  for (auto& [index, output, finding] : components_) {
    judge_against_others(finding, variations_[output]);
    examination.components.push_back({index, std::move(finding.check), finding.tolerance});
  }
  for (Finding& finding : directions_) {
    judge_against_others(finding, variations_[0]);
    examination.directions.push_back(std::move(finding.check));
  }
}

void Findings::learn(std::size_t output, const Finding& finding) {
  variations_[output] = std::max(variations_[output], finding.variation);
  if (finding.check.verdict != Verdict::fail) {
    return;
  }
  has_failed_ = true;
  if (noises_[output] == 0) {
    noises_[output] = finding.check.error * finding.check.step;
  }
}

}  // namespace switchback::check
