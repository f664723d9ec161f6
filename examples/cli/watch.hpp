#pragma once

#include <switchback/optim/progress.hpp>

namespace cli {

/// A callback that shows a long run's progress if standard error is a terminal, and stops the run
/// after Ctrl-C. A second Ctrl-C ends the program.
switchback::Callback watch_run();

[[nodiscard]] bool was_interrupted();

}  // namespace cli
