#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <optional>
#include <string>

#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::server {

/// Standings and rivalries. They are running totals, so that a question about them reads no games,
/// and deleting old games leaves them as they are. Its methods throw SQLite::Exception.
class Scores {
 public:
  explicit Scores(SQLite::Database& database);

  /// Adds a game to the totals, if it counts. Ratings depend on the order of the games.
  void add(const std::string& variant, const ByMark<std::string>& names, std::size_t moves,
           std::optional<Mark> winner);

  protocol::Standings answer(const protocol::ListStandings& query);
  protocol::Rivalry answer(const protocol::AskRivalry& query);

 private:
  double rating_of(const std::string& variant, const std::string& key);
  std::string last_spelling(std::string name);

  SQLite::Statement save_name_;
  SQLite::Statement select_name_;
  SQLite::Statement select_rating_;
  SQLite::Statement add_to_standing_;
  SQLite::Statement select_standings_;
  SQLite::Statement add_to_rivalry_;
  SQLite::Statement select_rivalry_;
};

}  // namespace ttt::server
