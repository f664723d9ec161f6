#include "check/witness/second_differences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "check/witness/findings.hpp"

namespace switchback::check {

SecondDifferences::SecondDifferences(const Layout& inputs, detail::FlatValue value, Claims claims)
    : Witness(inputs, Layout("H", inputs.size(), inputs.size()), std::move(claims)),
      value_(std::move(value)) {}

void SecondDifferences::judge_slopes(Examination& examination, View values, Indices only) {
  if (!confirm_steady(examination, values)) {
    return;
  }
  const Vector& claimed = examination.claimed;
  const std::size_t size = inputs().size();
  Findings findings(1, size);
  for (const std::size_t index : only) {
    findings.add(index, 0, judge_entry(examination.x, values[0], index, claimed[index]));
  }
  for (std::size_t index = 0; only.empty() && index < claimed.size(); ++index) {
    const std::size_t mirror = index % size * size + index / size;
    const bool is_symmetric = claimed[index] == claimed[mirror];
    if (is_symmetric && mirror < index) {
      continue;
    }
    Finding finding = judge_entry(examination.x, values[0], index, claimed[index]);
    if (is_symmetric && mirror > index) {
      findings.add(mirror, 0, finding);
    }
    findings.add(index, 0, std::move(finding));
  }
  findings.move_into(examination);
}

/// A small element may be small by chance, or be on its own scale.
Finding SecondDifferences::judge_entry(const Vector& x, double value, std::size_t index,
                                       double claimed) {
  Finding finding = judge_on_scale(x, value, index, claimed, 1);
  const auto is_small = [](double element) { return element != 0 && std::abs(element) < 1; };
  if (finding.check.verdict == Verdict::pass ||
      !(is_small(x[index / x.size()]) || is_small(x[index % x.size()]))) {
    return finding;
  }
  Finding closer = judge_on_scale(x, value, index, claimed, 0);
  return closer.check.verdict == Verdict::undecided ? finding : closer;
}

/// With a = t s_i e_i and b = t s_j e_j, the corners f(x + a + b) - f(x + a - b) - f(x - a + b) +
/// f(x - a - b) make 4 t^2 s_i s_j H_ij, and higher powers of t^2. So H_ij is a slope in u = t^2,
/// on one side of u = 0.
Finding SecondDifferences::judge_on_scale(Vector x, double value, std::size_t index, double claimed,
                                          double least_size) {
  const std::size_t i = index / x.size();
  const std::size_t j = index % x.size();
  const auto size_of = [&](double element) {
    return element == 0 ? 1 : std::max(std::abs(element), least_size);
  };
  const double size_i = size_of(x[i]);
  const double size_j = size_of(x[j]);
  const auto corner = [&, x_i = x[i], x_j = x[j]](double t_i, double t_j) {
    x[i] = x_i;
    x[j] = x_j;
    x[i] += t_i * size_i;
    x[j] += t_j * size_j;
    return evaluate(x);
  };
  const auto at = [&](double u) {
    if (u < 0) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const double t = std::sqrt(u) / 2;
    const std::array corners{corner(t, t), corner(t, -t), corner(-t, t), corner(-t, -t)};
    const double twist = (corners[0] - corners[1]) - (corners[2] - corners[3]);
    const double rounding =
        2 * epsilon(DType::float64) * (std::abs(corners[0]) + std::abs(corners[3]));
    // Most entries of a large Hessian are zero, and their corners cancel but for rounding.
    if (claimed == 0 && std::abs(twist) < rounding) {
      return value;
    }
    // Adding f(x) tells the ladder how coarsely the corners were rounded.
    return value + twist;
  };
  const DType dtype = std::min(inputs().block_at(i).dtype, inputs().block_at(j).dtype);
  const double area = size_i * size_j;
  Finding finding =
      judge({.at = at, .value = value, .position = 0, .dtype = dtype, .side = Side::right},
            {claimed * area});
  finding.check.claimed = claimed;
  finding.check.measured /= area;
  finding.check.error /= area;
  finding.check.step = std::sqrt(finding.check.step) / 2 * std::min(size_i, size_j);
  finding.tolerance /= area;
  finding.reach *= area;
  return finding;
}

}  // namespace switchback::check
