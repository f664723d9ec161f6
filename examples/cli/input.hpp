// Arguments that several commands share.
#pragma once

#include <string>
#include <switchback/formula/formula.hpp>

#include "command.hpp"

namespace cli {

/// The formula in the argument `name`, or on standard input if that is "-".
switchback::Formula read_formula(const po::variables_map& given, const std::string& name);

/// The texts of an option that may be repeated, with commas between them.
std::string joined(const po::variables_map& given, const std::string& name);

/// The value of an option that holds a point, and may be repeated.
po::value_semantic* point_value();

/// The point in such an option. It is empty if the option is not given.
switchback::Params read_point(const po::variables_map& given, const std::string& name);

}  // namespace cli
