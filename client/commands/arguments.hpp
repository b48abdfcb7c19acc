#pragma once

#include <memory>
#include <variant>

#include "client/commands/command.hpp"
#include "common/system/exit_status.hpp"

namespace ttt::client {

/// The command to run, with its options read. After help or a mistake, how to exit instead.
std::variant<std::unique_ptr<Command>, ExitStatus> read_arguments(int argc, char** argv);

}  // namespace ttt::client
