#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// The bots that a command line names, each under a fit name of its own.
struct Roster {
  std::vector<Bot> bots;
  std::vector<std::string> notes;  ///< Printable sentences: what was passed over, and who is who.

  /// For each interpreter or compiler that this machine lacks, the bots left out for want of it.
  std::map<std::string, std::vector<std::string>> left_out;

  /// Holds copies and compiled programs, so the bots can play only while some copy of the roster
  /// lasts.
  struct TemporaryFolder;
  std::shared_ptr<const TemporaryFolder> folder;

  bool has_hand_ins() const;

  /// Finds each hand-in's interpreter, or compiles it. With `codingame`, programs get what they
  /// have there: no need to flush, and `readline`. After a stop, the other bots are dropped.
  void prepare(bool codingame, unsigned jobs, const std::stop_token& stop);
};

/// Reads words that are each a LEVEL, a PATH or NAME=COMMAND, and changes none of their files.
/// Throws std::invalid_argument, saying why, for a word that is none of these. `mains` name files
/// that start a bot. `opponents` are lists of such words, with commas, and their bots come first.
Roster read_roster(const std::vector<std::string>& words,
                   const std::vector<std::string>& mains = {},
                   const std::vector<std::string>& opponents = {});

/// The bot that a file is, or that one student's folder holds, if there is one.
Roster read_own_bot(const std::filesystem::path& path);

/// Whether a file, a folder or even a broken link has this name.
bool is_a_path(const std::string& word);

}  // namespace ttt::client
