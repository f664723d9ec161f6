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

/// The values of options, under the `name` that the help shows.
po::value_semantic* text_value(const char* name);
po::value_semantic* number_value(const char* name);
/// Of one that may be repeated.
po::value_semantic* list_value(const char* name);

/// The words between the commas of such an option.
std::vector<std::string> read_list(const po::variables_map& given, const std::string& name);

// These leave a setting as it is if its option is not given.

template <class T>
void read_number(const po::variables_map& given, const std::string& name, T& setting) {
  if (given.contains(name)) {
    setting = given[name].as<double>();
  }
}

/// Read as a number, so that 1e5 works and -1 does not wrap around.
std::size_t as_count(double typed, const std::string& name);

template <class T>
void read_count(const po::variables_map& given, const std::string& name, T& setting) {
  if (given.contains(name)) {
    setting = as_count(given[name].as<double>(), name);
  }
}

/// Throws unless the file that an option names could be written in its folder.
void require_folder(const po::variables_map& given, const std::string& name);

/// The value of an option that holds a point, and may be repeated.
po::value_semantic* point_value();

/// The point in such an option. It is empty if the option is not given.
switchback::Params read_point(const po::variables_map& given, const std::string& name);

}  // namespace cli
