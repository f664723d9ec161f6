#include "check/witness/second_differences.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "check/witness/findings.hpp"

namespace switchback::check {

SecondDifferences::SecondDifferences(const Layout& inputs, detail::FlatValue value, Claims claims)
    : Witness(inputs, Layout("H", inputs.size(), inputs.size()), std::move(claims)),
      value_(std::move(value)) {}

void SecondDifferences::judge_slopes(Examination& examination, View values, Indices only) {
  if (!confirm_steady(examination, values)) {
    return;
  }
  std::vector<std::size_t> all(only.empty() ? slopes().size() : 0);
  std::iota(all.begin(), all.end(), std::size_t{0});
  Findings findings(1);
  for (const std::size_t index : only.empty() ? Indices(all) : only) {
    const double claimed = examination.claimed[index];
    // A small element may be small by chance, or be on its own scale.
    Finding finding = judge_entry(examination.x, values[0], index, claimed, 1);
    if (finding.check.verdict != Verdict::pass) {
      Finding closer = judge_entry(examination.x, values[0], index, claimed, 0);
      if (closer.check.verdict != Verdict::undecided) {
        finding = std::move(closer);
      }
    }
    findings.add(index, 0, std::move(finding));
  }
  findings.move_into(examination);
}

/// With a = t s_i e_i and b = t s_j e_j, the corners f(x + a + b) - f(x + a - b) - f(x - a + b) +
/// f(x - a - b) make 4 t^2 s_i s_j H_ij, and higher powers of t^2. So H_ij is a slope in u = t^2,
/// on one side of u = 0.
Finding SecondDifferences::judge_entry(Vector x, double value, std::size_t index, double claimed,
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
    // Adding f(x) tells the ladder how coarsely the corners were rounded.
    return value + ((corner(t, t) - corner(t, -t)) - (corner(-t, t) - corner(-t, -t)));
  };
  const DType dtype = std::min(inputs().block_at(i).dtype, inputs().block_at(j).dtype);
  const double area = size_i * size_j;
  Finding finding = judge({at, value, 0, dtype}, {claimed * area});
  finding.check.claimed = claimed;
  finding.check.measured /= area;
  finding.check.error /= area;
  finding.check.step = std::sqrt(finding.check.step) / 2 * std::min(size_i, size_j);
  finding.tolerance /= area;
  finding.reach *= area;
  return finding;
}

}  // namespace switchback::check
