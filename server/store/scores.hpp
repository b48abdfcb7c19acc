#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::server {

/// Standings and rivalries. They are running totals, so that a question about them reads no games,
/// and deleting old games leaves them as they are. Its methods throw SQLite::Exception.
class Scores {
 public:
  /// What scoring needs to know of a finished game.
  struct Game {
    std::string variant;
    ByMark<std::string> names;
    ByMark<std::string> keys;
    std::size_t moves = 0;
    std::optional<Mark> winner;
  };

  explicit Scores(SQLite::Database& database);

  /// Adds a game to the totals in memory, if it counts. Ratings depend on the order of the games.
  void add(const Game& game);

  /// Writes what has been added: each row once, however many games changed it.
  void save();

  protocol::Standings answer(const protocol::ListStandings& query);
  protocol::Rivalry answer(const protocol::AskRivalry& query);

 private:
  struct Tally {
    void count(Mark side, std::optional<Mark> winner);
    std::int64_t wins = 0;
    std::int64_t draws = 0;
    std::int64_t losses = 0;
  };

  struct Standing {
    double rating = 0;
    Tally added;
  };

  Standing& standing_of(const std::string& variant, const std::string& key);
  std::string last_spelling(std::string name);

  SQLite::Statement save_name_;
  SQLite::Statement select_name_;
  SQLite::Statement select_rating_;
  SQLite::Statement add_to_standing_;
  SQLite::Statement select_standings_;
  SQLite::Statement add_to_rivalry_;
  SQLite::Statement select_rivalry_;

  // Not yet saved.
  std::unordered_map<std::string, std::string> names_;  ///< By key.
  std::map<std::string, std::unordered_map<std::string, Standing>>
      standings_;                                                   ///< By variant and key.
  std::map<std::pair<std::string, std::string>, Tally> rivalries_;  ///< By the two keys, in order.
};

}  // namespace ttt::server
