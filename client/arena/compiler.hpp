// Running compilers, and making sense of what they say.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// One run of a compiler, a linker or make.
struct Compilation {
  bool worked = false;
  std::vector<std::string> lines;
  FilePaths written;

  /// Whether this second try has more to tell. One that was never run names no error.
  bool is_better_than(const Compilation& first) const;
  Forfeit forfeit() const;
  std::string warnings() const;
};

/// The steps that build one program. They share a minute, and each finds what the others wrote.
class Build {
 public:
  Build(Command given, std::stop_token stop);

  Compilation run(std::vector<std::string> words);

  Command command;

 private:
  std::chrono::steady_clock::duration time_left_ = std::chrono::minutes(1);
  std::stop_token stop_;
};

}  // namespace ttt::client
