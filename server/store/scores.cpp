#include "server/store/scores.hpp"

#include <sqlite3.h>

#include "server/log.hpp"
#include "server/store/database.hpp"

namespace ttt::server {

Scores::Scores(SQLite::Database& database)
    : save_name_(database,
                 "INSERT INTO players VALUES (?1, ?2) "
                 "ON CONFLICT DO UPDATE SET name = ?2 WHERE name != ?2"),
      select_name_(database, "SELECT name FROM players WHERE key = ?"),
      select_rating_(database, "SELECT rating FROM standings WHERE variant = ? AND key = ?"),
      add_to_standing_(
          database,
          "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE "
          "SET rating = ?3, wins = wins + ?4, draws = draws + ?5, losses = losses + ?6"),
      // The page is found in the index alone, so the players before it cost little.
      select_standings_(database,
                        "SELECT * FROM (SELECT variant, key FROM standings WHERE variant = ? "
                        "               ORDER BY rating DESC, key LIMIT ? OFFSET ?) "
                        "JOIN standings USING (variant, key) JOIN players USING (key) "
                        "ORDER BY rating DESC, key"),
      add_to_rivalry_(database,
                      "INSERT INTO rivalries VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE "
                      "SET wins = wins + ?3, draws = draws + ?4, losses = losses + ?5"),
      select_rivalry_(
          database, "SELECT * FROM rivalries WHERE key = min(?1, ?2) AND against = max(?1, ?2)") {}

void Scores::Tally::count(Mark side, std::optional<Mark> winner) {
  if (winner) {
    ++(winner == side ? wins : losses);
  } else {
    ++draws;
  }
}

void Scores::add(const Game& game) {
  const ByMark<std::string>& keys = game.keys;
  names_[keys.x] = game.names.x;
  names_[keys.o] = game.names.o;
  if (!counts(keys, game.moves)) return;

  Standing& x = standing_of(game.variant, keys.x);
  Standing& o = standing_of(game.variant, keys.o);
  const double gain = rating_gain_of_x({.x = x.rating, .o = o.rating}, game.winner);
  x.rating += gain;
  o.rating -= gain;
  x.added.count(Mark::X, game.winner);
  o.added.count(Mark::O, game.winner);

  const Mark side = keys.x < keys.o ? Mark::X : Mark::O;
  rivalries_[{keys[side], keys[opponent(side)]}].count(side, game.winner);
}

void Scores::save() {
  for (const auto& [key, name] : std::exchange(names_, {})) sql::run(save_name_, key, name);
  for (const auto& [variant, players] : std::exchange(standings_, {})) {
    for (const auto& [key, standing] : players) {
      const auto [wins, draws, losses] = standing.added;
      sql::run(add_to_standing_, variant, key, standing.rating, wins, draws, losses);
    }
  }
  for (const auto& [keys, added] : std::exchange(rivalries_, {})) {
    sql::run(add_to_rivalry_, keys.first, keys.second, added.wins, added.draws, added.losses);
  }
}

protocol::Standings Scores::answer(const protocol::ListStandings& query) {
  protocol::Standings page{.variant = query.variant};
  sql::Statement& row =
      sql::start(select_standings_, query.variant, protocol::standings_per_page + 1, query.skip);
  while (row.executeStep()) {
    protocol::Standing player{.name = sql::text(row, "name"),
                              .rating = std::llround(row.getColumn("rating").getDouble()),
                              .wins = sql::number(row, "wins"),
                              .draws = sql::number(row, "draws"),
                              .losses = sql::number(row, "losses")};
    player.games = player.wins + player.draws + player.losses;
    page.players.push_back(std::move(player));
  }
  page.more = page.players.size() > protocol::standings_per_page;
  if (page.more) page.players.pop_back();
  return page;
}

protocol::Rivalry Scores::answer(const protocol::AskRivalry& query) {
  protocol::Rivalry rivalry{.name = last_spelling(query.name),
                            .against = last_spelling(query.against)};
  const std::string key = key_of(query.name);
  const std::string against = key_of(query.against);
  sql::Statement& row = sql::start(select_rivalry_, key, against);
  while (row.executeStep()) {
    rivalry.wins = sql::number(row, "wins");
    rivalry.draws = sql::number(row, "draws");
    rivalry.losses = sql::number(row, "losses");
    if (sql::text(row, "key") != key) std::swap(rivalry.wins, rivalry.losses);
  }
  return rivalry;
}

Scores::Standing& Scores::standing_of(const std::string& variant, const std::string& key) {
  const auto [entry, is_new] =
      standings_[variant].try_emplace(key, Standing{.rating = first_rating});
  if (is_new) {
    sql::Statement& row = sql::start(select_rating_, variant, key);
    while (row.executeStep()) entry->second.rating = row.getColumn(0).getDouble();
  }
  return entry->second;
}

std::string Scores::last_spelling(std::string name) {
  const std::string key = key_of(name);
  sql::Statement& row = sql::start(select_name_, key);
  while (row.executeStep()) name = sql::text(row, "name");
  return name;
}

void add_key_function(SQLite::Database& database) {
  const auto call_it = [](sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
    const auto* name = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
    sqlite3_result_text(call, key_of(name ? name : "").c_str(), -1, SQLITE_TRANSIENT);
  };
  database.createFunction("key_of", 1, true, nullptr, call_it);
}

void score_stored_games(SQLite::Database& database) {
  const std::int64_t total = database.execAndGet("SELECT count(*) FROM games").getInt64();
  Scores scores(database);
  SQLite::Statement row(
      database,
      "SELECT variant, x_name, o_name, x_key, o_key, moves, winner FROM games ORDER BY id");
  for (std::int64_t done = 1; row.executeStep(); ++done) {
    scores.add({.variant = sql::text(row, "variant"),
                .names = {.x = sql::text(row, "x_name"), .o = sql::text(row, "o_name")},
                .keys = {.x = sql::text(row, "x_key"), .o = sql::text(row, "o_key")},
                .moves = sql::list(row, "moves").size(),
                .winner = sql::mark(row, "winner")});
    if (done % 100'000 != 0 && done != total) continue;
    scores.save();  // In batches, to bound the memory.
    log_info("scored {} of {}", done, count_of(total, "game"));
  }
}

}  // namespace ttt::server
