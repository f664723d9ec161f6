#pragma once

#include <cstdio>

#include "command.hpp"

namespace cli {

inline constexpr unsigned help_width = 80;

void print_overview(std::FILE* stream);
void print_help(const Command& command, const po::options_description& options);

}  // namespace cli
