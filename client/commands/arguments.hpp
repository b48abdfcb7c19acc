#pragma once

#include <variant>

#include "client/commands/commands.hpp"
#include "common/system/exit_status.hpp"

namespace ttt::client {

struct Invocation {
  void (*command)(const Options&);
  Options options;
};

/// What the command line asks for; or, having printed help or explained a mistake, how to exit.
std::variant<Invocation, ExitStatus> read_arguments(int argc, char** argv);

}  // namespace ttt::client
