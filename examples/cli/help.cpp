#include "help.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <switchback/formula/formula.hpp>

namespace cli {
namespace {

constexpr std::string_view language = R"(Formulas:
  arithmetic   + - * /, ^ or ** for powers, @ for matrix products, pi, inf, nan
  conditions   == != < <= > >=, && || !, where(condition, a, b)
  arrays       [1,2]  [[1,2],[3,4]]  v[0]  v[-1]  v[1:]  v[[0,2]]  m[:,0]
  axes         sum(m, 0)  mean(m, axis=-1, keepdims=true)
  Put a formula in quotes. Give - to read it from standard input.
)";

void print_functions(std::FILE* stream) {
  fmt::print(stream, "Functions:\n");
  std::string line = " ";
  for (const std::string_view signature : switchback::Formula::functions()) {
    const std::string_view name = signature.substr(0, signature.find('('));
    if (line.size() + 1 + name.size() > help_width) {
      fmt::print(stream, "{}\n", std::exchange(line, " "));
    }
    line.append(" ").append(name);
  }
  fmt::print(stream, "{}\n", line);
}

}  // namespace

void print_overview(std::FILE* stream) {
  fmt::print(stream,
             "Usage: switchback COMMAND [ARGUMENTS]\n"
             "       switchback COMMAND --help\n"
             "       switchback --version\n\n"
             "Commands:\n");
  for (const Command& command : commands()) {
    fmt::print(stream, "  {0:<10} {1}\n  {2:<10} switchback {0} {3}\n", command.name,
               command.summary, "", command.example);
  }
  fmt::print(stream, "\n{}\n", language);
  print_functions(stream);
  fmt::print(
      stream,
      "\nThe exit status is 0 for success, 1 for a run that did not converge or a check that\n"
      "did not pass, and 2 for bad usage or input.\n");
}

void print_help(const Command& command, const po::options_description& options) {
  fmt::print("Usage: switchback {0} {1}\n\n{2}\n\n{3}\nExample:\n  switchback {0} {4}\n\n",
             command.name, command.usage, command.summary, fmt::streamed(options), command.example);
  fmt::print("'switchback --help' describes formulas and lists their functions.\n");
}

}  // namespace cli
