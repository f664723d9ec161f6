#include "stopping/validation.hpp"

#include <fmt/format.h>

#include "require.hpp"

namespace switchback::detail {

Validation::Validation(EarlyStopping options, std::size_t point_size)
    : options_(std::move(options)) {
  if (!options_) {
    return;
  }
  require(options_.patience().patience > 0, "EarlyStopping: patience", 0, "at least 1");
  require_not_negative("EarlyStopping: least_gain", options_.patience().least_gain);
  require(options_.point_size() == point_size, "EarlyStopping: the size of its start",
          static_cast<double>(options_.point_size()),
          fmt::format("that of the run's start, {}", point_size));
}

std::optional<Stop> Validation::check(View x, View natural_x, std::size_t iteration) {
  const double loss = options_.loss(natural_x);
  losses_.push_back(loss);
  if (loss < best_loss_) {
    best_loss_ = loss;
    best_iteration_ = iteration;
    best_x_.assign(x.begin(), x.end());
  }
  const auto [patience, least_gain] = options_.patience();
  if (loss < last_gain_loss_ - least_gain) {
    last_gain_loss_ = loss;
    since_gain_ = 0;
    return std::nullopt;
  }
  if (++since_gain_ < patience) {
    return std::nullopt;
  }
  return Stop{Status::stopped,
              fmt::format("the validation loss made no gain in its last {} checks", patience)};
}

void Validation::state(Archive archive) {
  archive("losses", losses_);
  archive.per_element("best_x", best_x_);
  archive("best_iteration", best_iteration_);
  archive("best_loss", best_loss_);
  archive("last_gain_loss", last_gain_loss_);
  archive("since_gain", since_gain_);
}

}  // namespace switchback::detail
