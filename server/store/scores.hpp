// The standings: what a game is worth, and the totals.
#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "common/game/mark.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"
#include "server/core/names.hpp"

namespace ttt::server {

inline constexpr double first_rating = 1500;
inline constexpr double k_factor = 32;  ///< The most that one game can move a rating.

/// The points that pass from O's rating to X's, by Elo's rule: more, the less X was expected to do
/// so well. They are negative if X did worse than expected.
inline double rating_gain_of_x(ByMark<double> ratings, std::optional<Mark> winner) {
  const double expected = 1 / (1 + std::pow(10, (ratings.o - ratings.x) / 400));
  const double scored = winner ? static_cast<double>(winner == Mark::X) : 0.5;
  return k_factor * (scored - expected);
}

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

  /// The name as it was spelled in its latest game, if it has had one.
  std::string last_spelling(std::string name);

 private:
  /// Results that have yet to be added to the stored totals.
  struct Tally {
    void count(Mark side, std::optional<Mark> winner);
    std::int64_t wins = 0;
    std::int64_t draws = 0;
    std::int64_t losses = 0;
  };

  /// A player's rating now, and what is not yet saved of their results.
  struct Standing {
    double rating = 0;
    Tally added;
  };

  Standing& standing_of(const std::string& variant, const std::string& key);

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

/// Lets SQL call `key_of`.
void add_key_function(SQLite::Database& database);

/// Format 1 kept games but no scores.
void score_stored_games(SQLite::Database& database);

}  // namespace ttt::server
