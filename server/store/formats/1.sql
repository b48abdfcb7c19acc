-- The step to format 1. Never edit one that has been released: add another.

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
