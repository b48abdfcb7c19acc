#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/trial.hpp"

namespace ttt::client {

/// The bots that a command line names, each under a fit name of its own.
struct Roster {
  std::vector<Bot> bots;
  std::vector<std::string> notes;  ///< Printable sentences: what was passed over, and who is who.

  /// For each interpreter or compiler that this machine lacks, the bots left out for want of it.
  std::map<std::string, std::vector<std::string>> left_out;

  bool has_hand_ins() const;

  /// Builds each hand-in, and finds how to start it. After a stop, the other bots are dropped.
  /// Throws std::runtime_error, before anything is run, if they need a sandbox and there is none.
  void prepare(const Provisions& provisions, const Conditions& conditions, unsigned jobs,
               const std::stop_token& stop);
};

/// Reads words that are each a LEVEL, a PATH or NAME=COMMAND, and changes none of their files.
/// Throws std::invalid_argument, saying why, for a word that is none of these. `mains` name files
/// that start a bot. `opponents` are lists of such words, with commas, and their bots come first.
/// What is `shared` with every bot is not entered.
Roster read_roster(const std::vector<std::string>& words,
                   const std::vector<std::string>& mains = {},
                   const std::vector<std::string>& opponents = {},
                   const std::vector<std::string>& shared = {});

/// The bot that a file is, or that one student's folder holds, if there is one.
Roster read_own_bot(const std::filesystem::path& path);

/// Whether a file, a folder or even a broken link has this name.
bool is_a_path(const std::string& word);

}  // namespace ttt::client
