-- A class's own database, DIR/.class/class.db. Names' keys are in the server's.

CREATE TABLE class (
  id TEXT NOT NULL,  -- The secret in its link.
  is_open INTEGER NOT NULL,
  variant TEXT NOT NULL,
  move_ms INTEGER NOT NULL
);

CREATE TABLE students (
  name TEXT PRIMARY KEY,
  key_hash TEXT NOT NULL,  -- Of the key that first uploaded under the name.
  is_removed INTEGER NOT NULL DEFAULT 0,
  placed INTEGER  -- The upload that DIR/NAME/ is known to hold.
);

CREATE TABLE uploads (
  id INTEGER PRIMARY KEY,
  student TEXT NOT NULL REFERENCES students,
  file TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  arrived INTEGER NOT NULL,  -- Seconds since 1970.
  fault TEXT,                -- NULL if it keeps the rules, or has no verdict yet.
  verdict_bytes INTEGER NOT NULL DEFAULT 0,
  verdict TEXT               -- A line of class_work.hpp.
);
CREATE INDEX uploads_by_student ON uploads (student);

-- A bot is an upload's id, or a negative number for a level. Only games under the class's present
-- rules count, so going back to earlier rules brings their ladder back.
CREATE TABLE games (
  id INTEGER PRIMARY KEY,
  variant TEXT NOT NULL,
  move_ms INTEGER NOT NULL,
  x INTEGER NOT NULL,
  o INTEGER NOT NULL,
  x_rating INTEGER NOT NULL,
  o_rating INTEGER NOT NULL,
  winner TEXT,
  record TEXT  -- A line of class_work.hpp, for the latest games alone.
);
CREATE INDEX games_by_x ON games (x);
CREATE INDEX games_by_o ON games (o);

PRAGMA user_version = 1;
