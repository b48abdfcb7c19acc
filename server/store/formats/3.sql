-- The step to format 3. Never edit one that has been released: add another.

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
