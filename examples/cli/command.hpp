// What a subcommand gives the front: a file of commands/ fills in a Command and registers it.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

namespace po = boost::program_options;

enum class Exit : std::uint8_t {
  success = 0,
  not_achieved = 1,  ///< it did not converge or did not pass, and the output says so
  bad_input = 2,
};

struct Command {
  std::string_view name;
  std::string_view summary;
  /// The arguments without option names, all required. `run` finds them under these names.
  std::vector<std::string> operands;
  /// What follows the name on the command line.
  std::string_view usage;
  std::string_view example;
  /// Every command has --json and --help besides these.
  void (*add_options)(po::options_description_easy_init add);
  /// An exception means bad input.
  Exit (*run)(const po::variables_map& given);
};

/// In alphabetical order.
const std::vector<Command>& commands();

struct Registration {
  explicit Registration(Command command);
};

}  // namespace cli
