#include "check/witness/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace switchback::check {

Probe::Probe(Outputs function, const Layout& inputs, View x, View values)
    : function_(std::move(function)),
      inputs_(inputs),
      x_(x),
      values_(values),
      moved_(x.begin(), x.end()) {}

Line Probe::along(std::size_t input, std::size_t output) {
  const DType dtype = inputs_.block_at(input).dtype;
  const auto at = [=, this](double t) {
    return value_at(input, output, round_to(dtype, x_[input] + t));
  };
  return {at, values_[output], std::abs(x_[input]), dtype};
}

Line Probe::along(const Direction& direction) {
  const DType dtype = inputs_.block_at(direction.offset).dtype;
  const auto at = [=, this](double t) {
    const View x = x_.subspan(direction.offset, direction.moves.size());
    const auto moved = prepare_to_move(direction.offset, x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      moved[i] = round_to(dtype, x[i] + t * direction.moves[i]);
    }
    double value = 0;
    function_(moved_, {&value, 1});
    return value;
  };
  return {at, values_[0], direction.position, dtype, true};
}

Finding Probe::judge_component(std::size_t input, std::size_t output, const Claim& claim) {
  if (std::isfinite(x_[input])) {
    return judge(along(input, output), claim);
  }
  // No step moves an infinite input, such as a masked logit. As f is finite, its slope is zero.
  Finding finding;
  finding.check.claimed = claim.slope;
  if (claim.slope == 0) {
    finding.check.verdict = Verdict::pass;
  } else {
    finding.check.doubt = fmt::format("the input is {}. Try a finite one", x_[input]);
  }
  return finding;
}

std::span<double> Probe::prepare_to_move(std::size_t first, std::size_t count) {
  const auto next = std::span(moved_).subspan(first, count);
  if (!last_moved_.empty() && (next.data() != last_moved_.data() || count != last_moved_.size())) {
    const auto offset = static_cast<std::size_t>(last_moved_.data() - moved_.data());
    std::ranges::copy(x_.subspan(offset, last_moved_.size()), last_moved_.begin());
  }
  last_moved_ = next;
  return next;
}

double Probe::value_at(std::size_t input, std::size_t output, double element) {
  if (known_input_ != input) {
    known_input_ = input;
    known_elements_.clear();
    known_outputs_.clear();
  }
  const auto found = std::ranges::find(known_elements_, element);
  const std::size_t first =
      static_cast<std::size_t>(found - known_elements_.begin()) * values_.size();
  if (found == known_elements_.end()) {
    known_elements_.push_back(element);
    known_outputs_.resize(first + values_.size());
    prepare_to_move(input, 1)[0] = element;
    function_(moved_, std::span(known_outputs_).subspan(first));
  }
  return known_outputs_[first + output];
}

}  // namespace switchback::check
