// The options that choose a model.
#pragma once

#include <functional>
#include <switchback/models/fit.hpp>

#include "command.hpp"

namespace cli {

struct ChosenModel {
  std::function<switchback::Dataset(const switchback::Table&)> select;
  std::function<switchback::ModelFit(const switchback::Dataset&, const switchback::FitOptions&)>
      fit;
  std::string usual_optimizer = "lbfgs";  ///< what --step alone applies to
};

void add_model_options(po::options_description_easy_init add);

/// Refuses options that belong to another model.
ChosenModel read_model(const po::variables_map& given);

}  // namespace cli
