#include "inference/unfinished.hpp"

#include <switchback/autodiff.hpp>
#include <switchback/text/text_table.hpp>

#include "inference/assembly.hpp"

namespace switchback::inference {
namespace {

/// The elements that the objective prefers twice as far from the start, but not back there.
std::vector<bool> running_away(const ArrayFunction& objective, const Params& end,
                               const Params& start) {
  const Flat flat(end);
  const std::vector<double> from = elements_of(start);
  const std::vector<double> to = flat.start();
  const double least = flat.value(objective, to);
  const double noise = 1e-9 * std::max(std::abs(least), 1.0);
  const auto rises_if = [&](double factor, std::optional<std::size_t> only) {
    std::vector<double> x = to;
    for (std::size_t i = only.value_or(0); i < (only ? *only + 1 : x.size()); ++i) {
      x[i] = from[i] + factor * (to[i] - from[i]);
    }
    try {
      return !(flat.value(objective, x) <= least + noise);
    } catch (const DomainError&) {
      return true;
    }
  };
  const bool all_run = !rises_if(2, std::nullopt) && !rises_if(4, std::nullopt);
  std::vector<bool> runs(to.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] =
        to[i] != from[i] && rises_if(0, i) && (all_run || (!rises_if(2, i) && !rises_if(4, i)));
  }
  return runs;
}

}  // namespace

Inference unfinished(Inference inference, const ArrayFunction& objective, const Params& start) {
  if (inference.status == Status::stalled) {
    add_doubt(inference, Doubt::Kind::unbounded,
              running_away(objective, inference.estimates, start),
              "the fit never gets worse as these grow, as when classes are separable. Add a prior "
              "or a bound.");
  }
  std::vector<bool> is_other(inference.names.size());
  for (std::size_t i = 0; i < is_other.size(); ++i) {
    is_other[i] = inference.doubts.empty() ||
                  !std::ranges::contains(inference.doubts[0].names, inference.names[i]);
  }
  add_doubt(inference, Doubt::Kind::not_at_peak, is_other,
            "the run did not converge, so these are where it stopped and have no standard errors.");
  return inference;
}

}  // namespace switchback::inference
