// The options that say how to read a data file.
#pragma once

#include <switchback/data/read_table.hpp>

#include "command.hpp"

namespace cli {

void add_data_options(po::options_description_easy_init add);

switchback::ReadOptions read_data_options(const po::variables_map& given);

}  // namespace cli
