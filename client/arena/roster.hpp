#pragma once

#include <string>
#include <variant>
#include <vector>

#include "client/arena/hand_in.hpp"
#include "common/engine/level.hpp"

namespace ttt::client {

/// The bots that a command line names, each under a fit name of its own. Nothing has run yet.
struct Roster {
  struct Entry {
    std::string name;
    std::variant<engine::Level, std::string, HandIn> bot;  ///< The string is a shell command.
  };

  std::vector<Entry> entries;
  std::vector<std::string> notes;  ///< Printable sentences: what was left out, and who is who.

  bool has_hand_ins() const;
};

/// Reads words that are each a LEVEL, a PATH or NAME=COMMAND. Throws std::invalid_argument, saying
/// why, for one that is none of these.
Roster read_roster(const std::vector<std::string>& words);

}  // namespace ttt::client
