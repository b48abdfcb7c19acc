-- The step to format 4. Never edit one that has been released: add another.

-- The Ed25519 key by which the server proves which one it is.
ALTER TABLE server ADD private_key TEXT NOT NULL DEFAULT '';
UPDATE server SET private_key = lower(hex(randomblob(32)));

-- An owner is the hash of a client's secret key. A column called `key` is a name, as in `players`.
-- The names of earlier formats have no owner until somebody with a key plays under them.
CREATE TABLE owners (
  key   TEXT,
  owner TEXT,
  PRIMARY KEY (key, owner)
) STRICT, WITHOUT ROWID;
CREATE INDEX numbered_names ON owners (owner) WHERE key GLOB '*[0-9]';

ALTER TABLE matches ADD x_owner TEXT NOT NULL DEFAULT '';  -- '' for a player with no key
ALTER TABLE matches ADD o_owner TEXT NOT NULL DEFAULT '';

-- What each code hands over, until it is used or expires.
CREATE TABLE grants (
  code    TEXT PRIMARY KEY,  -- its hash
  subject TEXT NOT NULL,     -- a name, or the token of a party's player
  party   TEXT NOT NULL,     -- '' for a name
  giver   TEXT NOT NULL,     -- the name's owner; '' for the operator
  address TEXT NOT NULL,     -- of whoever asked for it
  made    INTEGER NOT NULL   -- Unix time
) STRICT, WITHOUT ROWID;

ALTER TABLE parties ADD seconds INTEGER NOT NULL DEFAULT 900;  -- its length, for the next party
ALTER TABLE parties ADD format TEXT NOT NULL DEFAULT 'arena';
ALTER TABLE parties ADD round INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parties ADD next TEXT;                             -- the party opened after it
UPDATE parties SET seconds = left_ms / 1000 WHERE status = 'gathering';

-- A player's token can now change, so they go by their id.
ALTER TABLE entrants RENAME TO old_entrants;
CREATE TABLE entrants (
  party    TEXT,
  id       INTEGER,           -- rises in order of arrival
  token    TEXT NOT NULL,
  name     TEXT NOT NULL,     -- '' once it is forgotten, or handed over
  entry    TEXT NOT NULL,     -- in, removed, unlisted (after the end) or handed_over
  wins     INTEGER NOT NULL,
  draws    INTEGER NOT NULL,
  losses   INTEGER NOT NULL,
  byes     INTEGER NOT NULL,
  sat_out  INTEGER NOT NULL,  -- the byes that came from being the odd one
  sits_out INTEGER NOT NULL,  -- of the latest round
  extra_x  INTEGER NOT NULL,  -- games as X, less those as O
  match_id INTEGER,           -- their game in play
  mark     TEXT NOT NULL,     -- in their latest game, as are all that follow
  opponent INTEGER,
  room     TEXT NOT NULL,     -- '' until that game has ended
  outcome  TEXT NOT NULL,
  winner   TEXT,
  reason   TEXT NOT NULL,     -- '' if it had no result
  line     TEXT NOT NULL,
  PRIMARY KEY (party, id)
) STRICT, WITHOUT ROWID;
INSERT INTO entrants
  SELECT party, id, token, name, iif(removed, 'removed', 'in'), wins, draws, losses, 0, 0, 0,
         extra_x, match_id, mark,
         (SELECT id FROM old_entrants WHERE party = one.party AND token = one.opponent),
         '', 'unplayed', NULL, '', ''
  FROM old_entrants AS one;
DROP TABLE old_entrants;

-- How each player of a party has done against each opponent.
CREATE TABLE meetings (
  party    TEXT,
  player   INTEGER,
  opponent INTEGER,
  games    INTEGER NOT NULL,
  points   INTEGER NOT NULL,
  PRIMARY KEY (party, player, opponent)
) STRICT, WITHOUT ROWID;

-- Runs of spaces no longer tell names apart. Here is each key that changes or is joined.
-- Old games may have been deleted, so the totals are merged, and not counted again.
CREATE TEMP TABLE keys (was TEXT PRIMARY KEY, now TEXT NOT NULL);
INSERT INTO keys
  SELECT key, key_of(key)
  FROM (SELECT key FROM players UNION SELECT x_key FROM games UNION SELECT o_key FROM games)
  WHERE key != key_of(key);
INSERT OR IGNORE INTO keys SELECT now, now FROM keys;

-- The spelling of the latest game is written last, so it stays.
REPLACE INTO players
  SELECT now, name FROM keys JOIN players ON key = was
  ORDER BY max((SELECT ifnull(max(id), 0) FROM games WHERE x_key = was),
               (SELECT ifnull(max(id), 0) FROM games WHERE o_key = was));

REPLACE INTO standings
  SELECT variant, now, first_value(rating) OVER same,
         sum(wins) OVER same, sum(draws) OVER same, sum(losses) OVER same
  FROM standings JOIN keys ON key = was
  WINDOW same AS (PARTITION BY variant, now ORDER BY wins + draws + losses DESC, rating DESC
                  ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);

REPLACE INTO rivalries
  SELECT min(one, other), max(one, other),
         sum(iif(one < other, wins, losses)), sum(draws), sum(iif(one < other, losses, wins))
  FROM (SELECT key_of(key) AS one, key_of(against) AS other, wins, draws, losses FROM rivalries
        WHERE key IN (SELECT was FROM keys) OR against IN (SELECT was FROM keys))
  WHERE one != other GROUP BY 1, 2;

DELETE FROM keys WHERE was = now;
DELETE FROM players WHERE key IN (SELECT was FROM keys);
DELETE FROM standings WHERE key IN (SELECT was FROM keys);
DELETE FROM rivalries WHERE key IN (SELECT was FROM keys) OR against IN (SELECT was FROM keys);
UPDATE games SET x_key = key_of(x_key) WHERE x_key IN (SELECT was FROM keys);
UPDATE games SET o_key = key_of(o_key) WHERE o_key IN (SELECT was FROM keys);
DROP TABLE keys;
