#pragma once

#include "client/commands/commands.hpp"

namespace ttt::client {

/// One of ttt's commands. It keeps its options as members, which `declare` binds to the command
/// line.
class Command {
 public:
  virtual ~Command() = default;

  void go(CommandLine& line) {
    declare(line);
    line.read();
    check();
    run();
  }

  virtual void declare(CommandLine& line) = 0;

  /// Throws std::invalid_argument if the options do not go together.
  virtual void check() {}

  /// Throws std::runtime_error, in words for the user, on failure.
  virtual void run() = 0;
};

}  // namespace ttt::client
