#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <switchback/check/report.hpp>

namespace switchback {

namespace {

constexpr std::size_t most_rows = 5;

std::string table(std::span<const SlopeCheck> rows, Reference reference) {
  std::size_t width = 0;
  for (const SlopeCheck& row : rows) {
    width = std::max(width, row.name.size());
  }
  const bool has_steps = reference == Reference::differences;
  const int digits = has_steps ? 9 : 16;
  const auto line = [&](std::string_view name, const auto& claimed, const auto& measured,
                        const auto& error, const auto& step) {
    const std::string text = fmt::format("\n  {:<{}} {:>{}} {:>{}} {:>9}", name, width, claimed,
                                         digits + 7, measured, digits + 7, error);
    return has_steps ? fmt::format("{} {:>9}", text, step) : text;
  };
  const auto precise = [&](double number) { return fmt::format("{:.{}g}", number, digits); };
  const auto rough = [](double number) { return fmt::format("{:.1e}", number); };
  std::string text = has_steps ? line("", "claimed", "differences", "error bar", "step")
                               : line("", "claimed", "tape", "rounding", "");
  for (const SlopeCheck& row : rows) {
    text += line(row.name, precise(row.claimed), precise(row.measured), rough(row.error),
                 rough(row.step));
    text += fmt::format("  {}", row.verdict);
  }
  return text;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::array names{"pass", "fail", "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(Mistake mistake) {
  constexpr std::array names{"none",          "unknown",    "sign",          "factor",
                             "zero",          "not_finite", "shifted",       "swapped",
                             "transposed",    "block",      "constant_term", "proportional_term",
                             "absolute_term", "shape",      "adjoint",       "state"};
  static_assert(names.size() == static_cast<std::size_t>(Mistake::state) + 1);
  return names.at(static_cast<std::size_t>(mistake));
}

std::string to_string(const GradientCheck& check) {
  std::string text = fmt::format("{}: {}", check.verdict, check.reason);
  if (!check.diagnosis.empty()) {
    text += fmt::format("\nDiagnosis: {}", check.diagnosis);
  }
  const auto first_pass = std::ranges::find(check.slopes, Verdict::pass, &SlopeCheck::verdict);
  const std::span<const SlopeCheck> unpassed(check.slopes.begin(), first_pass);
  if (!unpassed.empty()) {
    text += table(unpassed.first(std::min(unpassed.size(), most_rows)), check.reference);
  }
  if (unpassed.size() > most_rows) {
    text += "\n  and more";
  }
  return text;
}

}  // namespace switchback
