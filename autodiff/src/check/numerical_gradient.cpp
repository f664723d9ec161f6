#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <switchback/check/numerical_gradient.hpp>

#include "check/witness/probe.hpp"
#include "check/witness/witness.hpp"

namespace switchback::detail {

namespace {

using check::Vector;

void require_step(std::string_view name, double step) {
  if (step == 0 || !std::isfinite(step)) {
    throw Error(
        fmt::format("{}: the step is {}, but must be finite and not 0. Try 1e-6.", name, step));
  }
}

/// Takes each slope from the function along that component.
template <class Slope>
Vector by_components(const FlatValue& value, const Params& point, Slope slope) {
  const check::Layout inputs(point);
  const Vector x = inputs.flat(point);
  const double at_x = value(x);
  const auto guarded = [&](check::View y, std::span<double> outputs) {
    outputs[0] = std::numeric_limits<double>::quiet_NaN();
    check::stays_in_domain([&] { outputs[0] = value(y); }, true);
  };
  check::Probe probe(guarded, inputs, x, {&at_x, 1});
  Vector gradient(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    gradient[i] = slope(probe.along(i));
  }
  return gradient;
}

}  // namespace

Vector forward_difference(const FlatValue& value, const Params& point, double step) {
  require_step("forward_difference", step);
  return by_components(
      value, point, [&](const check::Line& line) { return (line.at(step) - line.value) / step; });
}

Vector central_difference(const FlatValue& value, const Params& point, double step) {
  require_step("central_difference", step);
  return by_components(value, point, [&](const check::Line& line) {
    return (line.at(step) - line.at(-step)) / (2 * step);
  });
}

Vector numerical_gradient(const FlatValue& value, const Params& point) {
  return by_components(value, point, [](const check::Line& line) {
    const bool is_defined = std::isfinite(line.position) && std::isfinite(line.value);
    return is_defined ? check::measure(line) : std::numeric_limits<double>::quiet_NaN();
  });
}

}  // namespace switchback::detail
