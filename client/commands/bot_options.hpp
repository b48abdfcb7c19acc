// What `ttt arena` and `ttt check` share.
#pragma once

#include <optional>
#include <string>

#include "client/arena/workshop.hpp"
#include "client/commands/commands.hpp"

namespace ttt::client {

/// `--variant`, `--move-ms`, `--seed`, `--shuffle` and `--codingame`
struct BotOptions {
  std::optional<std::string> variant_name;
  Thinking thinking;
  bool shuffle = false;
  bool codingame = false;

  void declare(CommandLine& line);
  const Variant& variant() const;
  Terms terms() const;
};

/// Prints the roster's notes and the warning that bots are not sandboxed, prepares the bots, and
/// names what this machine lacks for them. Throws std::runtime_error on Ctrl-C.
Workshop::Lineup line_up(const Roster& roster, Workshop& workshop, unsigned jobs);

/// The roster's notes, to add to a complaint that it has too few bots.
std::string notes_of(const Roster& roster);

/// Throws std::runtime_error if the lineup lacks some of the roster's bots.
void check_nobody_was_left_out(const Roster& roster, const Workshop::Lineup& lineup);

}  // namespace ttt::client
