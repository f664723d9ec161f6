// The options that choose an optimizer and limit its run.
#pragma once

#include <switchback/optim/method.hpp>
#include <switchback/optim/options.hpp>

#include "command.hpp"

namespace cli {

void add_optimizer_options(po::options_description_easy_init add);

switchback::Method read_method(const po::variables_map& given);

/// The run shows its progress on a terminal, and Ctrl-C stops it.
switchback::Options read_run_options(const po::variables_map& given);

}  // namespace cli
