#pragma once

#include <switchback/optim/progress.hpp>
#include <switchback/optim/result.hpp>

namespace cli {

/// A callback that shows a long run's progress if standard error is a terminal, and stops the run
/// after a Ctrl-C that was caught.
switchback::Callback watch_run();

/// From now on, a first Ctrl-C ends the run and a second the program.
void catch_interruptions();

/// Gives Ctrl-C as the reason, if that is what stopped the run.
void explain_interruption(switchback::Summary& run);

}  // namespace cli
