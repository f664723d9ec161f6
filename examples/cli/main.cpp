// The `switchback` command: finds the subcommand, reads its arguments and reports failures.
#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <cstdio>
#include <iostream>
#include <switchback/formula/text.hpp>
#include <system_error>

#include "command.hpp"
#include "help.hpp"

namespace cli {
namespace {

using Words = std::vector<std::string>;

/// Offers the known word that is nearest to `typed`, if one is close.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known,
                       std::string_view prefix) {
  const auto nearest = switchback::nearest_name(typed, known);
  return nearest ? fmt::format(" Did you mean '{}{}'?", prefix, *nearest) : "";
}

po::options_description options_of(const Command& command) {
  po::options_description options("Options", help_width);
  command.add_options(options.add_options());
  auto add = options.add_options();
  add("json", "print one JSON object instead of a table");
  add("help", "show this text");
  return options;
}

/// Takes "--x*y" as a formula: no option has such a name.
std::vector<po::option> take_doubly_negated(Words& words) {
  const std::string word = words.front();
  const std::string name = word.substr(0, word.find('='));
  const bool is_spelt_like_option =
      name.size() > 3 &&
      name.find_first_not_of("-abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
  if (!word.starts_with("--") || word == "--" || is_spelt_like_option) {
    return {};
  }
  words.erase(words.begin());
  return {po::option("", {word})};
}

[[noreturn]] void refuse_option(const std::string& typed, const po::options_description& options) {
  std::vector<std::string_view> known;
  for (const auto& option : options.options()) {
    known.emplace_back(option->long_name());
  }
  throw po::error(
      fmt::format("there is no option '--{}'.{}", typed, suggestion(typed, known, "--")));
}

/// Stores the options, and the operands under their names.
po::variables_map parse(const Command& command, const Words& words) {
  const po::options_description options = options_of(command);
  // With no short options, "-x^2" is an operand.
  namespace style = po::command_line_style;
  const po::parsed_options parsed =
      po::command_line_parser(words)
          .options(options)
          .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next)
          .extra_style_parser(take_doubly_negated)
          .allow_unregistered()
          .run();
  po::variables_map given;
  std::size_t count = 0;
  for (const po::option& option : parsed.options) {
    if (option.unregistered) {
      refuse_option(option.string_key, options);
    }
    if (!option.string_key.empty()) {
      continue;
    }
    if (count == command.operands.size()) {
      throw po::error(fmt::format(
          "'{}' is one argument too many. Put a formula or a point in quotes if it has spaces.",
          option.value.front()));
    }
    given.emplace(command.operands[count++], po::variable_value(option.value.front(), false));
  }
  if (count < command.operands.size()) {
    throw po::error(fmt::format("{} is missing.", command.operands[count]));
  }
  po::store(parsed, given);
  po::notify(given);
  return given;
}

Exit run(const Command& command, const Words& words) try {
  // Among other arguments, -h is a formula.
  if (std::ranges::count(words, "--help") > 0 || words == Words{"-h"}) {
    print_help(command, options_of(command));
    return Exit::success;
  }
  return command.run(parse(command, words));
} catch (const po::error& error) {
  fmt::print(stderr, "switchback {0}: {1}\nUsage: switchback {0} {2}\n", command.name, error.what(),
             command.usage);
  return Exit::bad_input;
}

const Command& find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) {
    return *found;
  }
  std::vector<std::string_view> known{"--help", "--version"};
  std::ranges::transform(commands(), std::back_inserter(known), &Command::name);
  throw po::error(fmt::format("there is no command '{}'.{} 'switchback --help' lists them.", name,
                              suggestion(name, known, "")));
}

Exit dispatch(const Words& words) {
  if (words.empty()) {
    print_overview(stderr);
    return Exit::bad_input;
  }
  if (words[0] == "--version") {
    fmt::print("switchback {}\n", SWITCHBACK_VERSION);
    return Exit::success;
  }
  if (words[0] != "--help" && words[0] != "-h" && words[0] != "help") {
    return run(find_command(words[0]), {words.begin() + 1, words.end()});
  }
  if (words.size() > 1) {
    return run(find_command(words[1]), {"--help"});
  }
  print_overview(stdout);
  return Exit::success;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) try {
  const cli::Exit status = cli::dispatch({argv + 1, argv + argc});
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
  return static_cast<int>(status);
} catch (const std::bad_alloc&) {
  std::cerr << "switchback: there is not enough memory. Use smaller arrays.\n";
  return static_cast<int>(cli::Exit::bad_input);
} catch (const std::exception& error) {
  std::cerr << "switchback: " << error.what() << '\n';
  return static_cast<int>(cli::Exit::bad_input);
}
