#include "server/store/store.hpp"

#include <SQLiteCpp/Column.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>

namespace ttt::server {
namespace {

using SQLite::Statement;

/// Fills a statement's parameters from left to right. Some values fill several.
class Parameters {
 public:
  explicit Parameters(Statement& statement) : statement_(statement) {}

  void add(std::integral auto number) {
    statement_.bind(++index_, static_cast<std::int64_t>(number));
  }
  void add(const std::string& text) { statement_.bind(++index_, text); }
  void add(Mark mark) { statement_.bindNoCopy(++index_, mark == Mark::X ? "X" : "O"); }

  void add(const std::vector<std::string>& names) {
    std::string list;
    list.reserve(6 * names.size());
    for (const std::string& name : names) (list += name) += ',';
    if (!list.empty()) list.pop_back();
    add(list);
  }

  void add(const Result& result) {
    add(result.winner);
    add(result.reason);
    add(result.line);
  }

  template <typename T>
  void add(const ByMark<T>& values) {
    add(values.x);
    add(values.o);
  }

  template <typename T>
  void add(const std::optional<T>& value) {
    if (value) {
      add(*value);
      return;
    }
    constexpr int columns = std::same_as<T, Result> ? 3 : 1;
    for (int null = 0; null < columns; ++null) statement_.bind(++index_);
  }

 private:
  Statement& statement_;
  int index_ = 0;
};

void set_parameters(Statement& statement, const auto&... values) {
  statement.reset();
  Parameters parameters(statement);
  (parameters.add(values), ...);
}

void run(Statement& statement) {
  statement.reset();
  statement.exec();
}

void run(Statement& statement, const auto&... values) {
  set_parameters(statement, values...);
  statement.exec();
}

std::string text(const Statement& row, const char* column) {
  return row.getColumn(column).getString();
}
std::int64_t number(const Statement& row, const char* column) {
  return row.getColumn(column).getInt64();
}
bool flag(const Statement& row, const char* column) { return number(row, column) != 0; }

std::optional<Mark> mark(const Statement& row, const char* column) {
  if (row.isColumnNull(column)) return std::nullopt;
  return text(row, column) == "X" ? Mark::X : Mark::O;
}

std::vector<std::string> list(const Statement& row, const char* column) {
  const std::string joined = text(row, column);
  std::vector<std::string> names;
  for (std::size_t start = 0; start < joined.size(); start += names.back().size() + 1) {
    names.push_back(joined.substr(start, joined.find(',', start) - start));
  }
  return names;
}

Result read_result(const Statement& row) {
  return {.winner = mark(row, "winner"), .reason = text(row, "reason"), .line = list(row, "line")};
}

SavedMatch read_match(const Statement& row) {
  const RoomId id = number(row, "match_id");
  SavedMatch saved{
      .setup = {.id = id,
                .room = text(row, "room"),
                .settings = {.variant = text(row, "variant"),
                             .first = first_named(text(row, "first")).value_or(First::x),
                             .is_private = flag(row, "private")},
                .quick = flag(row, "quick"),
                .names = {.x = text(row, "x_name"), .o = text(row, "o_name")},
                .tokens = {.x = text(row, "x_token"), .o = text(row, "o_token")}},
      .latest = {
          .id = id,
          .progress = {.game = number(row, "game"),
                       .score = {.wins = {.x = number(row, "x_wins"), .o = number(row, "o_wins")},
                                 .draws = number(row, "draws")},
                       .moves = list(row, "moves"),
                       .again = {.x = flag(row, "x_again"), .o = flag(row, "o_again")},
                       .closed = flag(row, "closed")},
          .quitter = mark(row, "quitter")}};
  if (!row.isColumnNull("clock")) saved.setup.settings.clock = row.getColumn("clock").getInt();
  if (!row.isColumnNull("reason")) saved.latest.progress.result = read_result(row);
  return saved;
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

Store::Store(const std::filesystem::path& path)
    : file_(path),
      begin_(prepare("BEGIN")),
      commit_(prepare("COMMIT")),
      insert_match_(prepare("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_progress_(
          prepare("INSERT INTO progress VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      delete_match_(prepare("DELETE FROM matches WHERE id = ?")),
      insert_game_(prepare("INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      select_games_(
          prepare("SELECT *, strftime('%Y-%m-%dT%H:%M:%SZ', ended, 'unixepoch') AS ended_utc "
                  "FROM games WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?")) {
  server_id_ = read_server_id();
  load_matches();  // It fills `last_rows_`, and a refusal here still leaves the file untouched.
  file_.accept();
}

std::string Store::read_server_id() try {
  return file_.sql().execAndGet("SELECT id FROM server").getString();
} catch (const SQLite::Exception& error) {
  file_.refuse_as_damaged(error.what());
}

std::vector<SavedMatch> Store::load_matches() try {
  Statement rows = prepare(
      "SELECT *, progress.id AS last_row FROM progress JOIN matches ON matches.id = match_id "
      "WHERE progress.id IN (SELECT max(id) FROM progress GROUP BY match_id) ORDER BY match_id");
  std::vector<SavedMatch> matches;
  while (rows.executeStep()) {
    const SavedMatch& saved = matches.emplace_back(read_match(rows));
    last_rows_[saved.setup.id] = number(rows, "last_row");
    const Variant* variant = find_variant(saved.setup.settings.variant);
    if (!variant) file_.refuse_as_damaged("a match has an unknown variant");
    const Match playable(*variant, saved.setup.settings.first, saved.latest.progress);
  }
  return matches;
} catch (const SQLite::Exception& error) {
  file_.refuse_as_damaged(error.what());
} catch (const std::invalid_argument& error) {
  file_.refuse_as_damaged(error.what());
}

void Store::apply(const Change& change) try {
  if (!std::exchange(in_transaction_, true)) run(begin_);
  std::visit([this](const auto& row) { write(row); }, change);
} catch (const SQLite::Exception& error) {
  file_.report_failed_write(error);
}

void Store::commit() try {
  if (!in_transaction_) return;
  if (rows_until_sweep_ < 0) sweep_progress();
  run(commit_);
  in_transaction_ = false;
} catch (const SQLite::Exception& error) {
  file_.report_failed_write(error);
}

protocol::GameList Store::history(const protocol::ListGames& query) try {
  const std::int64_t before = query.before.value_or(std::numeric_limits<std::int64_t>::max());
  const std::int64_t newest = query.id.value_or(std::max<std::int64_t>(before, 1) - 1);
  set_parameters(select_games_, query.id.value_or(0), newest, protocol::games_per_page + 1);

  protocol::GameList page;
  while (select_games_.executeStep()) page.games.push_back(read_game(select_games_));
  page.more = page.games.size() > protocol::games_per_page;
  if (page.more) page.games.pop_back();
  return page;
} catch (const SQLite::Exception& error) {
  select_games_.tryReset();
  file_.refuse_as_damaged(error.what());
}

Statement Store::prepare(const char* sql) try {
  return {file_.sql(), sql};
} catch (const SQLite::Exception& error) {
  file_.refuse_as_damaged(error.what());
}

void Store::write(const MatchSetup& setup) {
  const protocol::Settings& settings = setup.settings;
  run(insert_match_, setup.id, setup.room, settings.variant, std::string(name_of(settings.first)),
      settings.is_private, settings.clock, setup.quick, setup.names, setup.tokens);
}

void Store::write(const MatchProgress& change) {
  const Progress& progress = change.progress;
  run(insert_progress_, change.id, progress.game, progress.score.wins, progress.score.draws,
      progress.moves, progress.result, progress.again, progress.closed, change.quitter);
  last_rows_[change.id] = file_.sql().getLastInsertRowid();
  --rows_until_sweep_;
}

void Store::write(const ForgetMatch& forget) {
  run(delete_match_, forget.id);
  last_rows_.erase(forget.id);
}

void Store::write(const protocol::GameRecord& game) {
  const auto now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  run(insert_game_, game.variant, game.players, game.first, game.moves, game.result, now);
}

/// Keeps the last row of each match. Emptying a table and refilling it costs only what is kept, and
/// the next sweep waits for several times that many rows, so a move's share of it never grows.
void Store::sweep_progress() {
  file_.sql().exec("CREATE TEMP TABLE IF NOT EXISTS kept AS SELECT * FROM progress WHERE false");
  Statement keep(file_.sql(), "INSERT INTO kept SELECT * FROM progress WHERE id = ?");
  for (const auto& [match, row] : last_rows_) run(keep, row);
  file_.sql().exec(
      "DELETE FROM progress; INSERT INTO progress SELECT * FROM kept ORDER BY id; DELETE FROM "
      "kept");
  rows_until_sweep_ = std::max<std::int64_t>(4096, 10 * std::ssize(last_rows_));
}

}  // namespace ttt::server
