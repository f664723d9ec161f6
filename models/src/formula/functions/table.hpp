// The families that make up the table of functions.
#pragma once

#include <initializer_list>
#include <vector>

#include "formula/functions/function.hpp"

namespace switchback::language {

std::vector<Function> elementwise_functions();
std::vector<Function> array_functions();
std::vector<Function> linalg_functions();
std::vector<Function> density_functions();

std::vector<Function> join(std::initializer_list<std::vector<Function>> families);

}  // namespace switchback::language
