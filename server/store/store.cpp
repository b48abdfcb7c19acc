#include "server/store/store.hpp"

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
                   .held = flag(row, "held")};
  if (!row.isColumnNull("clock")) setup.settings.clock = row.getColumn("clock").getInt();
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
      save_match_(file_.sql(), "REPLACE INTO matches VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
      save_progress_(file_.sql(), "REPLACE INTO progress VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)"),
      save_game_in_play_(file_.sql(),
                         "REPLACE INTO progress VALUES (?,?,?,?,?,?,NULL,'','',0,0,0,NULL)"),
      forget_match_(file_.sql(), "DELETE FROM matches WHERE id = ?"),
      forget_progress_(file_.sql(), "DELETE FROM progress WHERE id = ?"),
      add_game_(file_.sql(), "INSERT INTO games VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?)"),
      select_games_(file_.sql(),
                    "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 ORDER BY id DESC LIMIT ?3"),
      // SQLite merges the two halves as it reads their indexes; with OR it would sort them whole.
      select_games_of_player_(
          file_.sql(),
          "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 AND x_key = ?4 UNION ALL "
          "SELECT * FROM games WHERE id BETWEEN ?1 AND ?2 AND o_key = ?4 AND x_key != ?4 "
          "ORDER BY id DESC LIMIT ?3"),
      scores_(file_.sql()),
      server_id_(file_.sql().execAndGet("SELECT id FROM server").getString()),
      matches_(read_matches(file_.sql())) {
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

protocol::Response Store::answer(const Query& query) try {
  const auto answer_it = [this]<typename Asked>(const Asked& asked) -> protocol::Response {
    if constexpr (std::same_as<Asked, protocol::ListGames>) {
      return list_games(asked);
    } else {
      return scores_.answer(asked);
    }
  };
  return std::visit(answer_it, query);
} catch (const SQLite::Exception& error) {
  throw StoreError(file_.path(), error);
}

protocol::GameList Store::list_games(const protocol::ListGames& query) {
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
           setup.held);
}

void Store::write(const MatchProgress& change) {
  const Progress& progress = change.progress;
  if (!progress.result && !progress.closed) {  // The usual case has half the values to pass.
    sql::run(save_game_in_play_, change.id, progress.game, progress.score.wins.x,
             progress.score.wins.o, progress.score.draws, joined(progress.moves));
    return;
  }
  const Result result = progress.result.value_or(Result{});
  sql::run(save_progress_, change.id, progress.game, progress.score.wins.x, progress.score.wins.o,
           progress.score.draws, joined(progress.moves), result.winner, result.reason,
           joined(result.line), progress.again.x, progress.again.o, progress.closed,
           change.quitter);
}

void Store::write(const ForgetMatch& forget) {
  sql::run(forget_match_, forget.id);
  sql::run(forget_progress_, forget.id);
}

void Store::write(const protocol::GameRecord& game) {
  const ByMark<std::string> keys{.x = key_of(game.players.x), .o = key_of(game.players.o)};
  sql::run(add_game_, game.variant, game.players.x, game.players.o, game.first, joined(game.moves),
           game.result.winner, game.result.reason, joined(game.result.line), std::time(nullptr),
           keys.x, keys.o);
  scores_.add({.variant = game.variant,
               .names = game.players,
               .keys = keys,
               .moves = game.moves.size(),
               .winner = game.result.winner});
}

}  // namespace ttt::server
