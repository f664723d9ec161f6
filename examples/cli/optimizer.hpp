// The options that choose an optimizer and limit its run.
#pragma once

#include <functional>
#include <optional>
#include <switchback/models/fit.hpp>

#include "command.hpp"

namespace cli {

/// `usual` says which optimizer runs by default.
void add_optimizer_options(po::options_description_easy_init add, std::string_view usual);

/// The method that is asked for, or else the `usual` one. Nothing stands for Levenberg-Marquardt.
std::optional<switchback::ChosenMethod> read_method(const po::variables_map& given,
                                                    const std::string& usual);

/// Of squared residuals. It is empty for plain squares.
using Loss = std::function<switchback::Tensor(const switchback::Tensor&)>;

Loss read_loss(const po::variables_map& given);

/// The run shows its progress on a terminal, and Ctrl-C stops it.
switchback::Options read_run_options(const po::variables_map& given);

}  // namespace cli
