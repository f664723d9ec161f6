#include <fmt/format.h>

#include <switchback/optim/result.hpp>

namespace switchback {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::budget_spent:
      return "budget_spent";
    case Status::stalled:
      return "stalled";
    case Status::diverged:
      return "diverged";
    case Status::non_finite_start:
      return "non_finite_start";
    case Status::wrong_gradient:
      return "wrong_gradient";
    case Status::no_root:
      return "no_root";
    case Status::stopped:
      return "stopped";
  }
  return "unknown";
}

namespace {

/// A label and its text, whose further lines stay under its first.
std::string row(std::string_view label, std::string_view text) {
  constexpr std::size_t indent = 15;
  std::string lines = fmt::format("\n  {:<{}}", label, indent - 2);
  for (const char character : text) {
    lines += character;
    if (character == '\n') {
      lines.append(indent, ' ');
    }
  }
  return lines;
}

}  // namespace

std::string detail::describe(const Summary& summary, const std::string& x,
                             const std::string& gradient) {
  return fmt::format("{}: {}", summary.status, summary.reason) +
         row("value", fmt::format("{:.10g}", summary.value)) + row("x", x) +
         row("gradient", gradient) + row("iterations", std::to_string(summary.iterations)) +
         row("evaluations", std::to_string(summary.evaluations));
}

}  // namespace switchback
