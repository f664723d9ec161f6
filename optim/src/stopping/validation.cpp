#include "stopping/validation.hpp"

#include <fmt/format.h>

#include "require.hpp"

namespace switchback::detail {

namespace {

bool have_same_form(const Params::Block& one, const Params::Block& other) {
  return one.name == other.name && one.value.shape() == other.value.shape();
}

double loss_or_nan(const EarlyStopping& options, View x) {
  try {
    return options.loss(x);
  } catch (const DomainError&) {
    return std::nan("");
  }
}

}  // namespace

Validation::Validation(EarlyStopping options, const Params& start) : options_(std::move(options)) {
  if (!options_) {
    return;
  }
  require(options_.patience().patience > 0, "EarlyStopping: patience", 0, "at least 1");
  require_not_negative("EarlyStopping: least_gain", options_.patience().least_gain);
  const Params& blocks = options_.blocks();
  if (options_.point_size() != BlockLayout(start.values()).size() ||
      (blocks.size() > 0 && !std::ranges::equal(blocks, start, have_same_form))) {
    throw Error(
        "EarlyStopping: its start differs from the run's in size, or in the names or the order of "
        "its "
        "blocks. Pass the same start to both.");
  }
}

void Validation::note(View x, View natural_x, std::size_t iteration) {
  if (!options_) {
    return;
  }
  const double loss = loss_or_nan(options_, natural_x);
  losses_.push_back(loss);
  if (loss <= best_loss_ && std::isfinite(loss)) {
    best_loss_ = loss;
    best_iteration_ = iteration;
    best_x_.assign(x.begin(), x.end());
  }
  ++since_gain_;
  if (loss < last_gain_loss_ - options_.patience().least_gain) {
    last_gain_loss_ = loss;
    since_gain_ = 0;
  }
}

std::optional<Stop> Validation::check() const {
  const std::size_t patience = options_.patience().patience;
  if (!options_ || since_gain_ < patience) {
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
