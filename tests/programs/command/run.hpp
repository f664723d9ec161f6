// Runs the real `switchback` program.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace support {

struct Outcome {
  int status;  ///< -1 if a signal ended it
  std::string out;
  std::string err;
};

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content = "") : file_(std::tmpfile(), &std::fclose) {
    std::fputs(content.c_str(), file_.get());
    BOOST_REQUIRE(std::fseek(file_.get(), 0, SEEK_SET) == 0);
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  std::string content() {
    BOOST_REQUIRE(std::fseek(file_.get(), 0, SEEK_SET) == 0);
    std::string text;
    for (int c = std::fgetc(file_.get()); c != EOF; c = std::fgetc(file_.get())) {
      text += static_cast<char>(c);
    }
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

inline Outcome run_switchback(std::vector<std::string> words, const std::string& input = "") {
  words.insert(words.begin(), SWITCHBACK_PROGRAM);
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    arguments[i] = words[i].data();
  }
  const ScratchFile in(input);
  ScratchFile out;
  ScratchFile err;
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, err.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  BOOST_TEST_REQUIRE(error == 0);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out.content(), err.content()};
}

inline bool holds(const std::string& text, std::string_view words) {
  return text.contains(words);
}

/// The run must end with status 2, print nothing, and have `words` in its message.
inline void expect_refusal(const std::vector<std::string>& arguments, std::string_view words) {
  const Outcome outcome = run_switchback(arguments);
  BOOST_TEST_CONTEXT(outcome.err) {
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(outcome.out.empty());
    BOOST_TEST(holds(outcome.err, words), words);
  }
}

}  // namespace support
