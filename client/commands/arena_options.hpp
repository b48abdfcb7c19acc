// What the commands that run a class's bots share: their options, and getting the bots ready.
#pragma once

#include <optional>
#include <string>

#include "client/arena/roster.hpp"
#include "client/commands/commands.hpp"

namespace ttt::client {

struct ArenaOptions {
  CommandLine::Words words;
  std::optional<std::string> variant;
  Thinking thinking;
  bool shuffle = false;
  Provisions provisions;
  CommandLine::Words mains;

  void declare(CommandLine& line, const std::string& what_a_bot_is);
  Conditions conditions() const;
};

/// The roster's notes follow the complaint, since they say what was left out.
[[noreturn]] void refuse_too_few_bots(std::string complaint, const Roster& roster);

/// Prepares the bots, and says on standard error what there is to know about them.
void get_bots_ready(Roster& roster, const ArenaOptions& options, unsigned jobs);

void fail_if_bots_were_left_out(const Roster& roster);

}  // namespace ttt::client
