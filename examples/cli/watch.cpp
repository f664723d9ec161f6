#include "watch.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <switchback/optim/progress_bar.hpp>

namespace cli {
namespace {

namespace sb = switchback;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds quiet_time{500};

volatile std::sig_atomic_t interrupted = 0;

void note_interruption(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

}  // namespace

sb::Callback watch_run() {
  return [bar = sb::ProgressBar(), is_terminal = isatty(STDERR_FILENO) != 0,
          start = Clock::now()](const sb::Progress& progress) mutable {
    if (is_terminal && Clock::now() - start > quiet_time) {
      bar(progress);
    }
    return interrupted != 0 ? sb::Next::stop : sb::Next::proceed;
  };
}

void catch_interruptions() {
  std::signal(SIGINT, note_interruption);
}

void explain_interruption(sb::Summary& run) {
  if (interrupted != 0 && run.status == sb::Status::stopped) {
    run.reason = "Ctrl-C ended the run";
  }
}

}  // namespace cli
