#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>
#include <switchback/inference/inference.hpp>
#include <switchback/text/text_table.hpp>

namespace switchback {
namespace {

std::vector<std::string> cells_of(const Params& params, int digits) {
  std::vector<std::string> cells;
  for (const double number : elements_of(params)) {
    cells.push_back(std::isnan(number) ? "-" : fmt::format("{:.{}g}", number + 0.0, digits));
  }
  return cells;
}

/// One that the data does not settle is no number to quote, so its place says why.
std::vector<std::string> estimate_cells(const Inference& inference) {
  std::vector<std::string> cells = cells_of(inference.estimates, 7);
  for (const Doubt& doubt : inference.doubts) {
    const std::set<std::string_view> names(doubt.names.begin(), doubt.names.end());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!names.contains(inference.names[i])) {
        continue;
      }
      if (doubt.kind == Doubt::Kind::not_identified || doubt.kind == Doubt::Kind::unbounded) {
        cells[i] = "?";
      } else if (doubt.kind == Doubt::Kind::on_bound) {
        cells[i] += " (bound)";
      }
    }
  }
  return cells;
}

std::string table_of(const Inference& inference) {
  constexpr std::size_t most_rows = 200;
  if (inference.names.size() > most_rows) {
    return fmt::format("There are {} parameters, which is too many to list.\n",
                       inference.names.size());
  }
  TextTable table("name", inference.names);
  table.add_column("estimate", estimate_cells(inference));
  if (inference.has_errors()) {
    table.add_column("std. error", cells_of(inference.standard_errors, 5));
    table.add_column(fmt::format("{:g}% from", 100 * inference.level),
                     cells_of(inference.lower, 4));
    table.add_column("to", cells_of(inference.upper, 4));
    table.add_column("p-value", cells_of(inference.p_values, 2));
  }
  return table.text();
}

}  // namespace

std::string_view to_string(Doubt::Kind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"not_identified", "on_bound", "unbounded", "not_at_peak", "no_spare_rows"});
  return names.at(std::to_underlying(kind));
}

std::string to_string(const Inference& inference) {
  std::string text =
      fmt::format("{}: {}\n\n{}", inference.status, inference.reason, table_of(inference));
  for (const Doubt& doubt : inference.doubts) {
    text += fmt::format("\n{}\n", doubt.text);
  }
  for (const auto& [label, number] :
       {std::pair("value", inference.value), std::pair("log-likelihood", inference.log_likelihood),
        std::pair("AIC", inference.aic), std::pair("BIC", inference.bic),
        std::pair("residual s.d.", inference.residual_deviation)}) {
    text += std::isnan(number) ? "" : fmt::format("\n{:<16} {:.8g}", label, number);
  }
  return text;
}

}  // namespace switchback
