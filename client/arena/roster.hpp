#pragma once

#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// The bots that a command line names, each under a fit name of its own. Nothing has run yet.
struct Roster {
  std::vector<Bot> bots;
  std::vector<std::string> notes;  ///< Printable sentences: what was left out, and who is who.

  bool has_hand_ins() const;
};

/// Reads words that are each a LEVEL, a PATH or NAME=COMMAND, and changes no file. Throws
/// std::invalid_argument, saying why, for a word that is none of these.
Roster read_roster(const std::vector<std::string>& words);

/// Whether a file, a folder or even a broken link has this name.
bool is_a_path(const std::string& word);

}  // namespace ttt::client
