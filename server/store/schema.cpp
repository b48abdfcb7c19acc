#include "server/store/schema.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <sqlite3.h>

#include <array>
#include <span>

#include "common/text/sentences.hpp"
#include "server/store/database.hpp"
#include "server/store/scores.hpp"

namespace ttt::server {
namespace {

// Never edit a format that has been released: add another, and a fixture in tests/server/store.

constexpr const char* to_format_1 = R"sql(
PRAGMA application_id = 0x74747421;  -- "ttt!"

CREATE TABLE server (id TEXT NOT NULL) STRICT;
INSERT INTO server VALUES (lower(hex(randomblob(16))));

-- Matches that can be resumed, from when their second player sits down.
CREATE TABLE matches (
  id      INTEGER PRIMARY KEY,
  room    TEXT NOT NULL,
  variant TEXT NOT NULL,
  first   TEXT NOT NULL,     -- x or alternate
  private INTEGER NOT NULL,
  clock   INTEGER,           -- seconds for each move
  quick   INTEGER NOT NULL,
  x_name  TEXT NOT NULL,
  o_name  TEXT NOT NULL,
  x_token TEXT NOT NULL,
  o_token TEXT NOT NULL
) STRICT;

-- A row for each change to a match, of which the last counts.
CREATE TABLE progress (
  id       INTEGER PRIMARY KEY,
  match_id INTEGER NOT NULL,
  game     INTEGER NOT NULL,
  x_wins   INTEGER NOT NULL,
  o_wins   INTEGER NOT NULL,
  draws    INTEGER NOT NULL,
  moves    TEXT NOT NULL,    -- separated by commas
  winner   TEXT,
  reason   TEXT,             -- null while the game goes on
  line     TEXT,
  x_again  INTEGER NOT NULL,
  o_again  INTEGER NOT NULL,
  closed   INTEGER NOT NULL,
  quitter  TEXT
) STRICT;

-- Finished games, except those of private rooms.
CREATE TABLE games (
  id      INTEGER PRIMARY KEY,
  variant TEXT NOT NULL,
  x_name  TEXT NOT NULL,
  o_name  TEXT NOT NULL,
  first   TEXT NOT NULL,     -- the mark that opened
  moves   TEXT NOT NULL,
  winner  TEXT,
  reason  TEXT NOT NULL,
  line    TEXT NOT NULL,
  ended   INTEGER NOT NULL   -- Unix time
) STRICT;
)sql";

constexpr const char* to_format_2 = R"sql(
-- A room that waits for O may be kept too, with '' for O's name and token.
ALTER TABLE matches ADD address TEXT NOT NULL DEFAULT '';  -- of the player who made the room
ALTER TABLE matches ADD computer TEXT;                     -- the computer's mark, if it plays
ALTER TABLE matches ADD level TEXT;                        -- and its level

-- One row for each match. It is apart from `matches` because small rows share fewer pages, and a
-- commit pays for each page that it changes.
ALTER TABLE progress RENAME TO changes;
CREATE TABLE progress (
  id      INTEGER PRIMARY KEY,  -- as in matches
  game    INTEGER NOT NULL,
  x_wins  INTEGER NOT NULL,
  o_wins  INTEGER NOT NULL,
  draws   INTEGER NOT NULL,
  moves   TEXT NOT NULL,        -- separated by commas
  winner  TEXT,
  reason  TEXT NOT NULL,        -- '' while the game goes on
  line    TEXT NOT NULL,
  x_again INTEGER NOT NULL,
  o_again INTEGER NOT NULL,
  closed  INTEGER NOT NULL,
  quitter TEXT
) STRICT;
REPLACE INTO progress
  SELECT match_id, game, x_wins, o_wins, draws, moves, winner, ifnull(reason, ''), ifnull(line, ''),
         x_again, o_again, closed, quitter
  FROM changes WHERE match_id IN (SELECT id FROM matches) ORDER BY id;
DROP TABLE changes;

-- A key is a name in the form that is compared; see key_of.
ALTER TABLE games ADD x_key TEXT;
ALTER TABLE games ADD o_key TEXT;
UPDATE games SET x_key = key_of(x_name), o_key = key_of(o_name);
CREATE INDEX games_as_x ON games (x_key);
CREATE INDEX games_as_o ON games (o_key);
ALTER TABLE games ADD ended_utc TEXT AS (strftime('%Y-%m-%dT%H:%M:%SZ', ended, 'unixepoch'));

CREATE TABLE players (
  key  TEXT PRIMARY KEY,
  name TEXT NOT NULL  -- as it was spelled in their latest game
) STRICT, WITHOUT ROWID;

CREATE TABLE standings (
  variant TEXT,
  key     TEXT,
  rating  REAL NOT NULL,
  wins    INTEGER NOT NULL,
  draws   INTEGER NOT NULL,
  losses  INTEGER NOT NULL,
  PRIMARY KEY (variant, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_rating ON standings (variant, rating DESC, key);

-- One row for each pair, from the side of the key that sorts first.
CREATE TABLE rivalries (
  key     TEXT,
  against TEXT,
  wins    INTEGER NOT NULL,
  draws   INTEGER NOT NULL,
  losses  INTEGER NOT NULL,
  PRIMARY KEY (key, against)
) STRICT, WITHOUT ROWID;
)sql";

constexpr const char* to_format_3 = R"sql(
ALTER TABLE matches ADD held INTEGER NOT NULL DEFAULT 0;  -- O sits, and waits for X to come back
ALTER TABLE matches ADD party TEXT;                       -- the one whose game it is

CREATE TABLE parties (
  name    TEXT PRIMARY KEY,
  key     TEXT NOT NULL,     -- the host's secret
  variant TEXT NOT NULL,
  clock   INTEGER NOT NULL,
  address TEXT NOT NULL,     -- of the host
  status  TEXT NOT NULL,     -- gathering, running, ending or over
  left_ms INTEGER NOT NULL,
  saved   INTEGER NOT NULL   -- Unix time
) STRICT, WITHOUT ROWID;

CREATE TABLE entrants (
  id       INTEGER PRIMARY KEY,
  party    TEXT NOT NULL,
  token    TEXT NOT NULL,
  name     TEXT NOT NULL,     -- '' once it is forgotten
  wins     INTEGER NOT NULL,
  draws    INTEGER NOT NULL,
  losses   INTEGER NOT NULL,
  extra_x  INTEGER NOT NULL,  -- games as X, less those as O
  match_id INTEGER,           -- their game in play
  mark     TEXT NOT NULL,     -- in their latest game
  opponent TEXT NOT NULL,     -- the token of the other player in that game
  removed  INTEGER NOT NULL,
  UNIQUE (party, token)
) STRICT;

-- Fewer things tell two names apart. Here is each key that changes, and each that another joins.
-- Old games may have been deleted, so the totals are merged, and not counted again.
CREATE TEMP TABLE keys (was TEXT PRIMARY KEY, now TEXT NOT NULL);
INSERT INTO keys
  SELECT key, key_of(key)
  FROM (SELECT key FROM players UNION SELECT x_key FROM games UNION SELECT o_key FROM games)
  WHERE key != key_of(key);
INSERT OR IGNORE INTO keys SELECT now, now FROM keys WHERE now != 'guest';

-- The spelling of the latest game is written last, so it stays.
REPLACE INTO players
  SELECT now, name FROM keys JOIN players ON key = was WHERE now != 'guest'
  ORDER BY max((SELECT ifnull(max(id), 0) FROM games WHERE x_key = was),
               (SELECT ifnull(max(id), 0) FROM games WHERE o_key = was));

REPLACE INTO standings
  SELECT variant, now, first_value(rating) OVER same,
         sum(wins) OVER same, sum(draws) OVER same, sum(losses) OVER same
  FROM standings JOIN keys ON key = was WHERE now != 'guest'
  WINDOW same AS (PARTITION BY variant, now ORDER BY wins + draws + losses DESC, rating DESC
                  ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);

REPLACE INTO rivalries
  SELECT min(one, other), max(one, other),
         sum(iif(one < other, wins, losses)), sum(draws), sum(iif(one < other, losses, wins))
  FROM (SELECT key_of(key) AS one, key_of(against) AS other, wins, draws, losses FROM rivalries
        WHERE key IN (SELECT was FROM keys) OR against IN (SELECT was FROM keys))
  WHERE one != other AND 'guest' NOT IN (one, other) GROUP BY 1, 2;

DELETE FROM keys WHERE was = now;
DELETE FROM players WHERE key IN (SELECT was FROM keys);
DELETE FROM standings WHERE key IN (SELECT was FROM keys);
DELETE FROM rivalries WHERE key IN (SELECT was FROM keys) OR against IN (SELECT was FROM keys);
UPDATE games SET x_key = key_of(x_key) WHERE x_key IN (SELECT was FROM keys);
UPDATE games SET o_key = key_of(o_key) WHERE o_key IN (SELECT was FROM keys);
DROP TABLE keys;
)sql";

constexpr std::array upgrades{to_format_1, to_format_2, to_format_3};
static_assert(upgrades.size() == current_format);

/// `key_of`, as a function for SQL.
void key_of_for_sql(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const auto* name = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
  sqlite3_result_text(call, key_of(name ? name : "").c_str(), -1, SQLITE_TRANSIENT);
}

/// Format 1 kept games but no scores.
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
    spdlog::info("scored {} of {}", done, count_of(total, "game"));
  }
}

}  // namespace

unsigned format_of(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getUInt();
}

void add_key_function(SQLite::Database& database) {
  database.createFunction("key_of", 1, true, nullptr, key_of_for_sql);
}

void upgrade(SQLite::Database& database) {
  const unsigned format = format_of(database);
  if (format > 0) {
    spdlog::warn(
        "upgrading the database from format {} to {}, which an older ttt cannot read; "
        "stopping now would leave it as it was",
        format, current_format);
  }
  add_key_function(database);
  for (const char* step : std::span(upgrades).subspan(format)) database.exec(step);
  if (format < 2) score_stored_games(database);
  database.exec(fmt::format("PRAGMA user_version = {}", current_format));
}

}  // namespace ttt::server
