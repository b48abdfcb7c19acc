#include "server/store/schema.hpp"

#include <fmt/format.h>

#include <array>
#include <span>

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
)sql";

constexpr std::array upgrades{to_format_1, to_format_2};
static_assert(upgrades.size() == current_format);

}  // namespace

unsigned format_of(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getUInt();
}

void upgrade(SQLite::Database& database) {
  for (const char* step : std::span(upgrades).subspan(format_of(database))) database.exec(step);
  database.exec(fmt::format("PRAGMA user_version = {}", current_format));
}

}  // namespace ttt::server
