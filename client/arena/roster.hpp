#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/trial.hpp"

namespace ttt::client {

/// Enough of a bot that was marked to know its student in a later run.
struct Student {
  std::string name;
  std::string given_name;  ///< Without what tells it from a namesake's.
  std::string id;
  std::string place;
  std::string site;
  std::string key;  ///< As in an Upload.
  bool has_mark = false;
};

Student student_of(const Bot& bot);

/// The bots that a command line names, each under a name of its own.
struct Roster {
  std::vector<Bot> bots;
  std::vector<Bot> unmarked;       ///< Hand-ins that cannot play. Each says why.
  std::vector<std::string> notes;  ///< Printable sentences: what was passed over, and who is who.

  /// For each interpreter or compiler that this machine lacks, the bots left out for want of it.
  std::map<std::string, std::vector<std::string>> left_out;

  /// Which of the files that lie beside a named bot it must not see.
  std::function<bool(const std::filesystem::path&)> is_private;

  bool has_hand_ins() const;

  /// Puts right the ids that were guessed, by a gradebook's `usernames` in lower case.
  void settle_ids(const std::set<std::string>& usernames);

  /// Tells namesakes apart, by their ids or else by numbers. A name that was typed stays, and so
  /// does that of a student who was marked `earlier`, which nobody else gets. Returns the names of
  /// those who are taken for an earlier student by their name alone.
  std::vector<std::string> settle_names(const std::vector<Student>& earlier = {});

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
