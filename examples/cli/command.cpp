#include "command.hpp"

#include <algorithm>

namespace cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> registered;
  return registered;
}

}  // namespace

const std::vector<Command>& commands() {
  return registry();
}

Registration::Registration(Command command) {
  const auto place = std::ranges::lower_bound(registry(), command.name, {}, &Command::name);
  registry().insert(place, std::move(command));
}

}  // namespace cli
