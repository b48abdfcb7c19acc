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
                   .address = text(row, "address"),
                   .keys = {.x = text(row, "x_owner"), .o = text(row, "o_owner")}};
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

/// Throws std::invalid_argument if the column has none of the enum's words.
template <protocol::Worded Enum>
Enum read_word(const Statement& row, const char* column) {
  const auto words = words_for(Enum());
  const auto found = std::ranges::find(words, text(row, column));
  if (found == words.end()) {
    throw std::invalid_argument(fmt::format("a party has an unknown {}", column));
  }
  return static_cast<Enum>(found - words.begin());
}

Entrant read_entrant(const Statement& row) {
  Entrant entrant{.party = text(row, "party"),
                  .id = number(row, "id"),
                  .token = text(row, "token"),
                  .name = text(row, "name"),
                  .entry = read_word<Entry>(row, "entry"),
                  .wins = number(row, "wins"),
                  .draws = number(row, "draws"),
                  .losses = number(row, "losses"),
                  .byes = number(row, "byes"),
                  .rounds_sat_out = number(row, "sat_out"),
                  .sits_out = flag(row, "sits_out"),
                  .extra_games_as_x = number(row, "extra_x"),
                  .mark = mark(row, "mark").value_or(Mark::O)};
  if (!row.isColumnNull("match_id")) entrant.room = number(row, "match_id");
  if (!row.isColumnNull("opponent")) entrant.opponent = number(row, "opponent");
  if (text(row, "room").empty()) return entrant;
  entrant.ending = {text(row, "room"), read_word<protocol::Outcome>(row, "outcome")};
  if (!text(row, "reason").empty()) entrant.ending->result = read_result(row);
  return entrant;
}

PartySetup read_party(const Statement& row) {
  if (!find_variant(text(row, "variant"))) {
    throw std::invalid_argument("a party has an unknown variant");
  }
  return {.name = text(row, "name"),
          .key = text(row, "key"),
          .variant = text(row, "variant"),
          .clock = row.getColumn("clock").getInt(),
          .address = text(row, "address"),
          .status = read_word<protocol::PartyStatus>(row, "status"),
          .left = std::chrono::milliseconds(number(row, "left_ms")),
          .length = std::chrono::seconds(number(row, "seconds")),
          .format = read_word<protocol::Format>(row, "format"),
          .round = number(row, "round"),
          .next = row.isColumnNull("next") ? std::nullopt : std::optional(text(row, "next"))};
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
  const char* const strangers =
      "SELECT EXISTS (SELECT party, player FROM meetings UNION SELECT party, opponent FROM "
      "meetings "
      "               UNION SELECT party, opponent FROM entrants WHERE opponent NOT NULL "
      "               EXCEPT SELECT party, id FROM entrants)";
  if (database.execAndGet(strangers).getInt() != 0) {
    throw std::invalid_argument("a party does not agree with its players");
  }
  Statement row(database, "SELECT *, max(0, unixepoch() - saved) AS age FROM parties");
  Statement entrants(database, "SELECT * FROM entrants WHERE party = ? ORDER BY id");
  Statement meetings(database, "SELECT * FROM meetings WHERE party = ?");
  std::vector<SavedParty> parties;
  while (row.executeStep()) {
    SavedParty& party = parties.emplace_back(
        SavedParty{.setup = read_party(row), .age = std::chrono::seconds(number(row, "age"))});
    sql::start(entrants, party.setup.name);
    while (entrants.executeStep()) party.entrants.push_back(read_entrant(entrants));
    for (sql::start(meetings, party.setup.name); meetings.executeStep();) {
      party.meetings.push_back({party.setup.name, number(meetings, "player"),
                                number(meetings, "opponent"), number(meetings, "games"),
                                number(meetings, "points")});
    }
  }
  return parties;
}

std::vector<SavedGrant> read_grants(SQLite::Database& database) {
  Statement row(database, "SELECT *, abs(unixepoch() - made) AS age FROM grants");
  std::vector<SavedGrant> grants;
  while (row.executeStep()) {
    grants.push_back({{text(row, "code"), text(row, "subject"), text(row, "party"),
                       text(row, "giver"), text(row, "address")},
                      std::chrono::seconds(number(row, "age"))});
  }
  return grants;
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
      save_match_(file_.sql(), "REPLACE INTO matches VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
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
      add_owner_(file_.sql(), "REPLACE INTO owners VALUES (?, ?)"),
      select_owner_(file_.sql(),
                    "SELECT EXISTS (SELECT * FROM owners WHERE key = ?1 AND owner = ?2) AS own, "
                    "       EXISTS (SELECT * FROM owners WHERE key = ?1) AS taken"),
      select_numbered_names_(
          file_.sql(), "SELECT key FROM owners WHERE owner = ? AND key GLOB '*[0-9]' LIMIT 64"),
      save_party_(file_.sql(), "REPLACE INTO parties VALUES (?,?,?,?,?,?,?,unixepoch(),?,?,?,?)"),
      save_entrant_(file_.sql(),
                    "REPLACE INTO entrants VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
      save_meeting_(file_.sql(), "REPLACE INTO meetings VALUES (?,?,?,?,?)"),
      scores_(file_.sql()),
      server_id_(file_.sql().execAndGet("SELECT id FROM server").getString()),
      signer_(file_.sql().execAndGet("SELECT private_key FROM server").getString()),
      matches_(read_matches(file_.sql())),
      parties_(read_parties(file_.sql())),
      grants_(read_grants(file_.sql())) {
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

std::string Store::last_spelling(const std::string& name) try {
  return scores_.last_spelling(name);
} catch (const SQLite::Exception& error) {
  throw StoreError(file_.path(), error);
}

StoredNames Store::names() {
  const auto owner_of = [this](const std::string& name, const KeyHash& key) {
    Owner owner = Owner::nobody;
    for (Statement& row = sql::start(select_owner_, name, key); step(row);) {
      if (flag(row, "taken")) owner = flag(row, "own") ? Owner::this_key : Owner::another_key;
    }
    return owner;
  };
  const auto numbered_names_of = [this](const KeyHash& key) {
    std::vector<std::string> names;
    for (Statement& row = sql::start(select_numbered_names_, key); step(row);) {
      names.push_back(text(row, "key"));
    }
    return names;
  };
  return {owner_of, numbered_names_of};
}

bool Store::step(Statement& rows) try {
  return rows.executeStep();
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
           setup.phase == Phase::held, setup.party, setup.keys.x, setup.keys.o);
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

void Store::write(const KeptName& kept) {
  if (kept.replaces_others) {
    sql::run_once(file_.sql(), "DELETE FROM owners WHERE key = ?", kept.name);
  }
  sql::run(add_owner_, kept.name, kept.key);
}

void Store::write(const Grant& grant) {
  sql::run_once(file_.sql(), "REPLACE INTO grants VALUES (?,?,?,?,?,unixepoch())", grant.code,
                grant.subject, grant.party, grant.giver, grant.address);
}

void Store::write(const DeleteGrant& grant) {
  sql::run_once(file_.sql(), "DELETE FROM grants WHERE code = ?", grant.code);
}

void Store::write(const PartySetup& party) {
  sql::run(save_party_, party.name, party.key, party.variant, party.clock, party.address,
           std::string(name_of(party.status)), party.left.count(), party.length.count(),
           std::string(name_of(party.format)), party.round, party.next);
}

void Store::write(const Entrant& entrant) {
  const Ending ending = entrant.ending.value_or(Ending());
  const Result result = ending.result.value_or(Result());
  sql::run(save_entrant_, entrant.party, entrant.id, entrant.token, entrant.name,
           std::string(protocol::name_of(entrant.entry)), entrant.wins, entrant.draws,
           entrant.losses, entrant.byes, entrant.rounds_sat_out, entrant.sits_out,
           entrant.extra_games_as_x, entrant.room, entrant.mark, entrant.opponent, ending.room,
           std::string(name_of(ending.outcome)), result.winner, result.reason, joined(result.line));
}

void Store::write(const DeleteEntrant& entrant) {
  sql::run_once(file_.sql(), "DELETE FROM entrants WHERE party = ? AND id = ?", entrant.party,
                entrant.id);
}

void Store::write(const Meeting& meeting) {
  sql::run(save_meeting_, meeting.party, meeting.player, meeting.opponent, meeting.games,
           meeting.points);
}

void Store::write(const DeleteParty& party) {
  sql::run_once(file_.sql(), "DELETE FROM parties WHERE name = ?", party.name);
  sql::run_once(file_.sql(), "DELETE FROM entrants WHERE party = ?", party.name);
  sql::run_once(file_.sql(), "DELETE FROM meetings WHERE party = ?", party.name);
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
        .players = change("DELETE FROM players WHERE key = ?") +
                   change("DELETE FROM owners WHERE key = ?")};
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
