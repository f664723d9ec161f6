#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <switchback/optim/progress_bar.hpp>

namespace switchback {

namespace {

using namespace std::chrono_literals;

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

/// A line that leaves room for a bar, if `columns` has any to spare and the end is known.
std::string line_of(const Progress& progress, double seconds, std::size_t columns) {
  if (!progress.total_iterations) {
    return fmt::format("iteration {}  value {:.8g}  gradient {:.1e}  {:.1f} s", progress.iteration,
                       progress.value, progress.largest_gradient, seconds);
  }
  const std::size_t total = std::max({*progress.total_iterations, progress.iteration, 1UL});
  const std::string epochs = std::to_string(progress.epochs);
  std::string line = fmt::format("epoch {:>{}}/{} ", progress.epoch, epochs.size(), epochs);
  constexpr std::size_t text_columns = 48;
  if (columns >= text_columns + 10) {
    const std::size_t width = std::min<std::size_t>(columns - text_columns, 30);
    line += fmt::format("[{:<{}}]", std::string(width * progress.iteration / total, '='), width);
  }
  return line + fmt::format(" {:3}%  loss {:#.4g}  {:.1f} s", 100 * progress.iteration / total,
                            progress.value, seconds);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (!finished_) {
    show(true);
  }
}

void ProgressBar::operator()(const Progress& progress) {
  latest_time_ = Clock::now();
  if (finished_ || progress.iteration <= latest_.iteration) {
    terminal_ = isatty(fileno(stream_)) != 0;
    finished_ = false;
    shown_iteration_ = 0;
    started_ = latest_time_;
    shown_time_ = latest_time_;
  }
  latest_ = progress;
  const bool last = progress.iteration == progress.total_iterations;
  if (last || due()) {
    show(last);
  }
}

bool ProgressBar::due() const {
  if (terminal_) {
    return shown_iteration_ == 0 || latest_time_ - shown_time_ >= 100ms;
  }
  if (const auto total = latest_.total_iterations) {  // at each tenth of the way
    return 10 * latest_.iteration >= (10 * shown_iteration_ / std::max(*total, 1UL) + 1) * *total;
  }
  return latest_time_ - shown_time_ >= shown_time_ - started_ + 1s;  // ever more rarely
}

void ProgressBar::show(bool last) {
  const double seconds = std::chrono::duration<double>(latest_time_ - started_).count();
  std::string text;
  if (terminal_) {
    // A line that wrapped could not be redrawn.
    const std::size_t columns = terminal_columns(stream_);
    text = fmt::format("\r{:.{}}\x1b[K{}", line_of(latest_, seconds, columns), columns - 1,
                       last ? "\n" : "");
  } else if (shown_iteration_ != latest_.iteration) {
    text = line_of(latest_, seconds, 0) + "\n";
  }
  std::fputs(text.c_str(), stream_);
  std::fflush(stream_);
  shown_iteration_ = latest_.iteration;
  shown_time_ = latest_time_;
  finished_ = last;
}

}  // namespace switchback
