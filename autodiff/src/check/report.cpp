#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <switchback/check/report.hpp>

namespace switchback {

namespace {

constexpr std::size_t most_rows = 5;

std::string table(std::span<const SlopeCheck> rows) {
  std::size_t width = 0;
  for (const SlopeCheck& row : rows) {
    width = std::max(width, row.name.size());
  }
  std::string text = fmt::format("\n  {:<{}} {:>16} {:>16} {:>9} {:>9}", "", width, "gradient",
                                 "differences", "error bar", "step");
  for (const SlopeCheck& row : rows) {
    text += fmt::format("\n  {:<{}} {:>16.9g} {:>16.9g} {:>9.1e} {:>9.1e}  {}", row.name, width,
                        row.claimed, row.measured, row.error, row.step, row.verdict);
  }
  return text;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::pass:
      return "pass";
    case Verdict::fail:
      return "fail";
    default:
      return "undecided";
  }
}

std::string to_string(const GradientCheck& check) {
  std::string text = fmt::format("{}: {}", check.verdict, check.reason);
  const auto first_pass = std::ranges::find(check.slopes, Verdict::pass, &SlopeCheck::verdict);
  const std::span<const SlopeCheck> unpassed(check.slopes.begin(), first_pass);
  if (!unpassed.empty()) {
    text += table(unpassed.first(std::min(unpassed.size(), most_rows)));
  }
  if (unpassed.size() > most_rows) {
    text += fmt::format("\n  and {} more", unpassed.size() - most_rows);
  }
  return text;
}

}  // namespace switchback
