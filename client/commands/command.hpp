#pragma once

#include "client/commands/usage.hpp"

namespace ttt::client {

/// One of ttt's commands. It keeps its options as members, which `declare` binds to the command
/// line.
class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Usage& usage) = 0;

  /// Throws std::invalid_argument if the options do not go together.
  virtual void check() {}

  /// Throws std::runtime_error, in words for the user, on failure.
  virtual void run() = 0;
};

}  // namespace ttt::client
