#pragma once

#include <chrono>
#include <cstdio>
#include <switchback/optim/progress.hpp>

namespace switchback {

/// A callback that shows how a run is going. On a terminal it redraws one line, ten times a second
/// at most; elsewhere it prints a few plain lines. The last state is printed when the run ends.
class ProgressBar {
 public:
  ProgressBar() = default;
  explicit ProgressBar(std::FILE* stream) : stream_(stream) {}
  /// A copy starts afresh on the same stream.
  ProgressBar(const ProgressBar& other) : stream_(other.stream_) {}
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void operator()(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool due() const;
  void show(bool last);

  std::FILE* stream_ = stderr;
  bool terminal_ = false;
  bool finished_ = true;  ///< whether nothing is left to print
  Progress latest_;
  std::size_t shown_iteration_ = 0;
  Clock::time_point started_;
  Clock::time_point latest_time_;
  Clock::time_point shown_time_;
};

}  // namespace switchback
