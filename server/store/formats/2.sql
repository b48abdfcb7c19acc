-- The step to format 2. Never edit one that has been released: add another.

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
