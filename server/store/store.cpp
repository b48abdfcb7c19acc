#include "server/store/store.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <ctime>
#include <limits>

namespace ttt::server {
namespace {

using sql::flag, sql::joined, sql::list, sql::mark, sql::number, sql::text, sql::Statement;

Result read_result(const Statement& row) {
  return {.winner = mark(row, "winner"), .reason = text(row, "reason"), .line = list(row, "line")};
}

MatchSetup read_setup(const Statement& row) {
  MatchSetup setup{.id = number(row, "id"),
                   .room = text(row, "room"),
                   .settings = {.variant = text(row, "variant"),
                                .first = first_named(text(row, "first")).value_or(First::x),
                                .is_private = flag(row, "private")},
                   .quick = flag(row, "quick"),
                   .names = {.x = text(row, "x_name"), .o = text(row, "o_name")},
                   .tokens = {.x = text(row, "x_token"), .o = text(row, "o_token")},
                   .address = text(row, "address")};
  if (flag(row, "held")) setup.phase = Phase::held;
  if (setup.tokens.o.empty()) setup.phase = Phase::reserved;
  if (!row.isColumnNull("clock")) setup.settings.clock = row.getColumn("clock").getInt();
  if (!row.isColumnNull("party")) setup.party = text(row, "party");
  if (const auto seat = mark(row, "computer")) {
    // A level that a later release has added is played as the best that this one has.
    setup.computer = {*seat, engine::level_named(text(row, "level")).value_or(engine::Level::best)};
  }
  return setup;
}

MatchProgress read_progress(const Statement& row) {
  Progress progress{.game = number(row, "game"),
                    .score = {.wins = {.x = number(row, "x_wins"), .o = number(row, "o_wins")},
                              .draws = number(row, "draws")},
                    .moves = list(row, "moves"),
                    .again = {.x = flag(row, "x_again"), .o = flag(row, "o_again")},
                    .closed = flag(row, "closed")};
  if (!text(row, "reason").empty()) progress.result = read_result(row);
  return {.id = number(row, "id"), .progress = progress, .quitter = mark(row, "quitter")};
}

/// Throws std::invalid_argument if a match breaks the rules of its game.
std::vector<SavedMatch> read_matches(SQLite::Database& database) {
  Statement rows(database, "SELECT * FROM matches JOIN progress USING (id) ORDER BY id");
  std::vector<SavedMatch> matches;
  while (rows.executeStep()) {
    const SavedMatch saved{.setup = read_setup(rows), .latest = read_progress(rows)};
    const Variant* variant = find_variant(saved.setup.settings.variant);
    if (!variant) throw std::invalid_argument("a match has an unknown variant");
    const Match playable(*variant, saved.setup.settings.first, saved.latest.progress);
    matches.push_back(saved);
  }
  return matches;
}

Entrant read_entrant(const Statement& row) {
  return {
      .party = text(row, "party"),
      .token = text(row, "token"),
      .name = text(row, "name"),
      .wins = number(row, "wins"),
      .draws = number(row, "draws"),
      .losses = number(row, "losses"),
      .extra_games_as_x = number(row, "extra_x"),
      .room = row.isColumnNull("match_id") ? std::nullopt : std::optional(number(row, "match_id")),
      .mark = mark(row, "mark").value_or(Mark::O),
      .opponent = text(row, "opponent"),
      .removed = flag(row, "removed")};
}

/// Throws std::invalid_argument if a party cannot go on.
std::vector<SavedParty> read_parties(SQLite::Database& database) {
  // Each game in play has two entrants, and each entrant's game is in play.
  const char* const strays =
      "WITH playing AS (SELECT id, party, 2 FROM matches JOIN progress USING (id) "
      "                 WHERE party NOT NULL AND NOT closed), "
      "seated AS (SELECT match_id, party, count(*) FROM entrants "
      "           JOIN parties ON party = parties.name WHERE match_id NOT NULL GROUP BY 1, 2) "
      "SELECT EXISTS (SELECT * FROM playing EXCEPT SELECT * FROM seated) "
      "    OR EXISTS (SELECT * FROM seated EXCEPT SELECT * FROM playing)";
  if (database.execAndGet(strays).getInt() != 0) {
    throw std::invalid_argument("a party does not agree with its games");
  }
  const auto statuses = words_for(protocol::PartyStatus{});
  Statement row(database, "SELECT *, max(0, unixepoch() - saved) AS age FROM parties");
  Statement entrants(database, "SELECT * FROM entrants WHERE party = ? ORDER BY id");
  std::vector<SavedParty> parties;
  while (row.executeStep()) {
    const auto status = std::ranges::find(statuses, text(row, "status")) - statuses.begin();
    if (status == std::ssize(statuses) || !find_variant(text(row, "variant"))) {
      throw std::invalid_argument("a party has an unknown status or variant");
    }
    SavedParty& party = parties.emplace_back();
    party.setup = {.name = text(row, "name"),
                   .key = text(row, "key"),
                   .variant = text(row, "variant"),
                   .clock = row.getColumn("clock").getInt(),
                   .address = text(row, "address"),
                   .status = static_cast<protocol::PartyStatus>(status),
                   .left = std::chrono::milliseconds(number(row, "left_ms"))};
    party.age = std::chrono::seconds(number(row, "age"));
    sql::start(entrants, party.setup.name);
    while (entrants.executeStep()) party.entrants.push_back(read_entrant(entrants));
  }
  return parties;
}

protocol::GameRecord read_game(const Statement& row) {
  return {.id = number(row, "id"),
          .variant = text(row, "variant"),
          .players = {.x = text(row, "x_name"), .o = text(row, "o_name")},
          .first = mark(row, "first").value_or(Mark::X),
          .moves = list(row, "moves"),
          .result = read_result(row),
          .ended = text(row, "ended_utc")};
}

}  // namespace

Store::Store(const std::filesystem::path& path) try
    : file_(path),
      begin_(file_.sql(), "BEGIN IMMEDIATE"),
      commit_(file_.sql(), "COMMIT"),
      save_match_(file_.sql(), "REPLACE INTO matches VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
      save_progress_(file_.sql(), "REPLACE INTO progress VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)"),
      delete_match_(file_.sql(), "DELETE FROM matches WHERE id = ?"),
      delete_progress_(file_.sql(), "DELETE FROM progress WHERE id = ?"),
      add_game_(file_.sql(), "INSERT INTO games VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?)"),
      select_games_(file_.sql(),
                    "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 ORDER BY id DESC LIMIT ?3"),
      // SQLite merges the two halves as it reads their indexes; with OR it would sort them whole.
      select_games_of_player_(
          file_.sql(),
          "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 AND x_key = ?4 UNION ALL "
          "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 AND o_key = ?4 AND x_key != ?4 "
          "ORDER BY id DESC LIMIT ?3"),
      save_party_(file_.sql(), "REPLACE INTO parties VALUES (?,?,?,?,?,?,?,unixepoch())"),
      // An update keeps the row's id, which is the order of arrival.
      save_entrant_(file_.sql(),
                    "INSERT INTO entrants VALUES (NULL,?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11) "
                    "ON CONFLICT DO UPDATE SET name = ?3, wins = ?4, draws = ?5, losses = ?6, "
                    "extra_x = ?7, match_id = ?8, mark = ?9, opponent = ?10, removed = ?11"),
      scores_(file_.sql()),
      server_id_(file_.sql().execAndGet("SELECT id FROM server").getString()),
      matches_(read_matches(file_.sql())),
      parties_(read_parties(file_.sql())) {
  file_.accept();
} catch (const SQLite::Exception& error) {
  throw StoreError(path, error);
} catch (const std::invalid_argument& error) {
  throw StoreError::damaged(path, error.what());
}

bool Store::commit(std::span<const Change> changes) try {
  if (changes.empty()) return true;
  sql::run(begin_);
  for (const Change& change : changes) std::visit([this](const auto& row) { write(row); }, change);
  scores_.save();
  sql::run(commit_);
  return true;
} catch (const SQLite::Exception& error) {
  begin_.tryReset();  // One that found the database locked is still under way.
  file_.sql().tryExec("ROLLBACK");
  if (error.getErrorCode() == SQLITE_BUSY) return false;
  throw StoreError(file_.path(), error);
}

protocol::Response Store::answer(const protocol::Request& query) try {
  const auto answer_it = [this]<typename Request>(const Request& request) -> protocol::Response {
    if constexpr (protocol::StoredQuery<Request>) {
      return this->look_up(request);
    } else {
      throw std::logic_error("the store was asked what is no stored query");
    }
  };
  return std::visit(answer_it, query);
} catch (const SQLite::Exception& error) {
  throw StoreError(file_.path(), error);
}

protocol::GameList Store::look_up(const protocol::ListGames& query) {
  const std::int64_t before = query.before.value_or(std::numeric_limits<std::int64_t>::max());
  const std::int64_t newest = query.id.value_or(std::max<std::int64_t>(before, 1) - 1);
  Statement& rows = query.player ? select_games_of_player_ : select_games_;
  sql::start(rows, query.id.value_or(0), newest, protocol::games_per_page + 1);
  if (query.player) rows.bind(4, key_of(*query.player));

  protocol::GameList page;
  while (rows.executeStep()) page.games.push_back(read_game(rows));
  page.more = page.games.size() > protocol::games_per_page;
  if (page.more) page.games.pop_back();
  return page;
}

void Store::write(const MatchSetup& setup) {
  const protocol::Settings& settings = setup.settings;
  const auto& computer = setup.computer;
  sql::run(save_match_, setup.id, setup.room, settings.variant,
           std::string(name_of(settings.first)), settings.is_private, settings.clock, setup.quick,
           setup.names.x, setup.names.o, setup.tokens.x, setup.tokens.o, setup.address,
           computer ? std::optional(computer->mark) : std::nullopt,
           computer ? std::optional<std::string>(name_of(computer->level)) : std::nullopt,
           setup.phase == Phase::held, setup.party);
}

void Store::write(const MatchProgress& change) {
  const Progress& progress = change.progress;
  const Result result = progress.result.value_or(Result{});
  sql::run(save_progress_, change.id, progress.game, progress.score.wins.x, progress.score.wins.o,
           progress.score.draws, joined(progress.moves), result.winner, result.reason,
           joined(result.line), progress.again.x, progress.again.o, progress.closed,
           change.quitter);
}

void Store::write(const DeleteMatch& match) {
  sql::run(delete_match_, match.id);
  sql::run(delete_progress_, match.id);
}

void Store::write(const protocol::GameRecord& game) {
  const ByMark<std::string>& names = game.players;
  const ByMark<std::string> keys{.x = key_of(names.x), .o = key_of(names.o)};
  sql::run(add_game_, game.variant, names.x, names.o, game.first, joined(game.moves),
           game.result.winner, game.result.reason, joined(game.result.line), std::time(nullptr),
           keys.x, keys.o);
  scores_.add({.variant = game.variant,
               .names = names,
               .keys = keys,
               .moves = game.moves.size(),
               .winner = game.result.winner});
}

void Store::write(const PartySetup& party) {
  sql::run(save_party_, party.name, party.key, party.variant, party.clock, party.address,
           std::string(name_of(party.status)), party.left.count());
}

void Store::write(const Entrant& entrant) {
  sql::run(save_entrant_, entrant.party, entrant.token, entrant.name, entrant.wins, entrant.draws,
           entrant.losses, entrant.extra_games_as_x, entrant.room, entrant.mark, entrant.opponent,
           entrant.removed);
}

void Store::write(const DeleteParty& party) {
  sql::run_once(file_.sql(), "DELETE FROM parties WHERE name = ?", party.name);
  sql::run_once(file_.sql(), "DELETE FROM entrants WHERE party = ?", party.name);
}

// For the operator.

/// A large transaction that fails may have filled the disk with log, which play needs back.
auto Store::maintain(const auto& work) try {
  SQLite::Transaction transaction(file_.sql(), SQLite::TransactionBehavior::IMMEDIATE);
  const auto result = work(file_.sql());
  transaction.commit();
  return result;
} catch (const SQLite::Exception& error) {
  file_.sql().tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
  if (error.getErrorCode() != SQLITE_FULL) throw StoreError(file_.path(), error);
  throw StoreError(file_.path(), "has too little room on its disk for that",
                   "Free some space, and run this again.");
}

Store::Forgotten Store::forget(std::string_view name) {
  return maintain([key = key_of(name)](SQLite::Database& database) {
    const auto change = [&](const char* sql) { return sql::run_once(database, sql, key); };
    return Forgotten{
        .games = change("UPDATE games SET x_name = 'Guest', x_key = 'guest' WHERE x_key = ?") +
                 change("UPDATE games SET o_name = 'Guest', o_key = 'guest' WHERE o_key = ?"),
        .standings = change("DELETE FROM standings WHERE key = ?"),
        .rivalries = change("DELETE FROM rivalries WHERE ? IN (key, against)"),
        .players = change("DELETE FROM players WHERE key = ?")};
  });
}

/// The newest game is spared, so that no id is ever used twice.
int Store::prune(std::chrono::days age) {
  return maintain([age](SQLite::Database& database) {
    return sql::run_once(
        database,
        "DELETE FROM games WHERE ended <= unixepoch() - ? AND id < (SELECT max(id) FROM games)",
        std::chrono::seconds(age).count());
  });
}

void Store::reset_scores() {
  maintain([](SQLite::Database& database) {
    return database.exec("DELETE FROM standings; DELETE FROM rivalries");
  });
}

}  // namespace ttt::server
