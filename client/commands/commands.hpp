// The list of ttt's commands.
#pragma once

#include <memory>
#include <vector>

#include "client/commands/command.hpp"

namespace ttt::client {

std::unique_ptr<Command> home_command();
std::unique_ptr<Command> host_command();
std::unique_ptr<Command> join_command();
std::unique_ptr<Command> local_command();
std::unique_ptr<Command> lobby_command();
std::unique_ptr<Command> rooms_command();
std::unique_ptr<Command> watch_command();
std::unique_ptr<Command> standings_command();
std::unique_ptr<Command> history_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> bot_command();
std::unique_ptr<Command> arena_command();
std::unique_ptr<Command> check_command();

/// In the order that `ttt --help` lists them.
inline std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {home_command, host_command, join_command, local_command, lobby_command,
                          rooms_command, watch_command, standings_command, history_command,
                          replay_command, bot_command, arena_command, check_command}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace ttt::client
