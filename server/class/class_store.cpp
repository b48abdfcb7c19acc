#include "server/class/class_store.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>

#include "common/protocol/codec.hpp"
#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

namespace work = protocol::work;

constexpr unsigned class_format_number = 1;
constexpr int games_in_a_report = 20;
constexpr int games_with_records = 10'000;

/// Such as k7qm-2xpd-a4fh: 59 bits, in letters and digits that cannot be taken for one another.
std::string new_class_id() {
  constexpr std::string_view symbols = "23456789abcdefghjkmnpqrstuvwxyz";
  const std::string token = random_token();
  std::uint64_t bits = std::stoull(token.substr(0, 16), nullptr, 16);
  std::string id;
  for (int letter = 0; letter < 12; ++letter, bits /= symbols.size()) {
    if (letter > 0 && letter % 4 == 0) id += '-';
    id += symbols[bits % symbols.size()];
  }
  return id;
}

SQLite::Database open_class_database(const ClassFolder& folder) {
  // A server that has just lost its `ttt class` may still hold the file for a moment.
  constexpr int patience_ms = 2000;
  make_private_folder(folder.own_path());
  const std::filesystem::path path = absolute(folder.own_path()) / "class.db";
  SQLite::Database database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                            patience_ms);
  database.exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  const unsigned format = database.execAndGet("PRAGMA user_version").getUInt();
  if (format > class_format_number) {
    throw std::runtime_error(fmt::format("The class in {} is from a newer ttt. Upgrade ttt.",
                                         printable(folder.path().string())));
  }
  if (format == 0) {
    database.exec(std::string(class_format().front().bytes));
    const work::Rules usual;
    sql::run_once(database, "INSERT INTO class VALUES (?, 1, ?, ?)", new_class_id(), usual.variant,
                  usual.move_ms);
  }
  transaction.commit();
  // The last server may have been killed before it synced what this one is about to show.
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  sync_folder_of(path);
  return database;
}

std::runtime_error cannot_open(const std::filesystem::path& folder, const std::exception& error) {
  return std::runtime_error(
      fmt::format("The class in {} cannot be opened ({}). Check that you may write there, and that "
                  "its {} folder is whole.",
                  printable(folder.string()), printable(error.what()), work::own_folder));
}

Upload upload_in(const sql::Statement& row) {
  Upload upload{.file = {sql::number(row, "id"), sql::text(row, "student"), sql::text(row, "file")},
                .bytes = sql::number(row, "bytes"),
                .arrived = sql::number(row, "arrived"),
                .verdict_bytes = sql::number(row, "verdict_bytes")};
  upload.status = upload.verdict_bytes > 0 ? Upload::Status::done : Upload::Status::waiting;
  if (!row.isColumnNull("fault")) upload.fault = sql::text(row, "fault");
  return upload;
}

LadderResult result_in(const sql::Statement& row) {
  return {.bots = {sql::number(row, "x"), sql::number(row, "o")},
          .ratings = {row.getColumn("x_rating").getInt(), row.getColumn("o_rating").getInt()},
          .winner = sql::mark(row, "winner")};
}

}  // namespace

ClassStore::ClassStore(const std::filesystem::path& folder) try
    : folder_(folder), database_(open_class_database(folder_)) {
} catch (const SQLite::Exception& error) {
  if (error.getErrorCode() != SQLITE_BUSY) throw cannot_open(folder, error);
  throw std::runtime_error(
      fmt::format("The class in {} is being held already. Stop that ttt class first.",
                  printable(folder.string())));
}

SavedClass ClassStore::load(const work::Setup& setup) try {
  sql::run_once(database_,
                "UPDATE class SET variant = coalesce(?, variant), move_ms = coalesce(?, move_ms)",
                setup.variant, setup.move_ms);
  SavedClass saved;
  for (sql::Statement row(database_, "SELECT * FROM class"); row.executeStep();) {
    saved.id = sql::text(row, "id");
    saved.is_open = sql::flag(row, "is_open");
    saved.rules = {sql::text(row, "variant"), row.getColumn("move_ms").getInt()};
  }
  for (sql::Statement row(database_, "SELECT * FROM students"); row.executeStep();) {
    saved.students.push_back(
        {sql::text(row, "name"), sql::text(row, "key_hash"), sql::flag(row, "is_removed")});
  }
  sql::Statement uploads(database_,
                         "SELECT id, student, file, bytes, arrived, fault, verdict_bytes "
                         "FROM uploads ORDER BY id");
  while (uploads.executeStep()) saved.uploads.push_back(upload_in(uploads));
  sql::Statement games(database_,
                       "SELECT x, o, x_rating, o_rating, winner "
                       "FROM games JOIN class USING (variant, move_ms) ORDER BY games.id");
  while (games.executeStep()) saved.results.push_back(result_in(games));
  for (const Student& student : saved.students) place_hand_in(student.name);
  return saved;
} catch (const std::runtime_error& error) {
  throw cannot_open(folder_.path(), error);
}

/// The file goes first: after a crash between the two, the next upload takes its id.
void ClassStore::add_upload(const Upload& upload, const std::string& key_hash,
                            std::string_view bytes) {
  const UploadFile& file = upload.file;
  folder_.save(file, bytes);
  SQLite::Transaction transaction(database_);
  sql::run_once(database_, "INSERT OR IGNORE INTO students (name, key_hash) VALUES (?, ?)",
                file.student, key_hash);
  sql::run_once(database_,
                "INSERT INTO uploads (id, student, file, bytes, arrived) VALUES (?, ?, ?, ?, ?)",
                file.id, file.student, file.name, upload.bytes, upload.arrived);
  transaction.commit();
}

std::int64_t ClassStore::add_verdict(const work::Verdict& verdict, const std::string& student) {
  const std::string line = protocol::encode_work(verdict);
  sql::run_once(database_,
                "UPDATE uploads SET fault = ?, verdict_bytes = ?, verdict = ? WHERE id = ?",
                verdict.fault, line.size(), line, verdict.bot);
  place_hand_in(student);
  return std::ssize(line);
}

void ClassStore::add_game(const work::Game& game, const LadderResult& result) {
  SQLite::Transaction transaction(database_);
  sql::run_once(database_,
                "INSERT INTO games SELECT NULL, variant, move_ms, ?, ?, ?, ?, ?, ? FROM class",
                result.bots.x, result.bots.o, result.ratings.x, result.ratings.o, result.winner,
                protocol::encode_work(game));
  sql::run_once(database_, "UPDATE games SET record = NULL WHERE id = ?",
                database_.getLastInsertRowid() - games_with_records);
  transaction.commit();
}

void ClassStore::set_open(bool is_open) {
  sql::run_once(database_, "UPDATE class SET is_open = ?", is_open);
}

void ClassStore::set_removed(const std::string& student, bool is_removed) {
  sql::run_once(database_, "UPDATE students SET is_removed = ? WHERE name = ?", is_removed,
                student);
  place_hand_in(student);
}

void ClassStore::set_key(const std::string& student, const std::string& key_hash) {
  sql::run_once(database_, "UPDATE students SET key_hash = ? WHERE name = ?", key_hash, student);
}

work::Verdict ClassStore::verdict_on(BotId upload) {
  sql::Statement row(database_, "SELECT verdict FROM uploads WHERE id = ?");
  sql::start(row, upload).executeStep();
  return std::get<work::Verdict>(protocol::decode_work(sql::text(row, "verdict")));
}

std::vector<NumberedGame> ClassStore::latest_games(std::optional<BotId> bot) {
  const std::string_view whose = bot ? "(x = ?1 OR o = ?1)" : "x NOT IN gone AND o NOT IN gone";
  sql::Statement row(
      database_, fmt::format("WITH gone AS (SELECT id FROM students JOIN uploads ON student = name "
                             "WHERE is_removed) "
                             "SELECT id, record FROM games WHERE {} AND record NOT NULL "
                             "AND (variant, move_ms) = (SELECT variant, move_ms FROM class) "
                             "ORDER BY id DESC LIMIT ?2",
                             whose));
  std::vector<NumberedGame> games;
  for (sql::start(row, bot, games_in_a_report); row.executeStep();) {
    games.push_back({sql::number(row, "id"),
                     std::get<work::Game>(protocol::decode_work(sql::text(row, "record")))});
  }
  return games;
}

void ClassStore::place_hand_in(const std::string& student) {
  sql::Statement row(database_,
                     "SELECT placed, (SELECT max(id) FROM uploads WHERE student = name AND "
                     "verdict_bytes > 0 AND fault IS NULL AND NOT is_removed) AS due "
                     "FROM students WHERE name = ?");
  sql::start(row, student).executeStep();
  const std::int64_t placed = sql::number(row, "placed");  // 0 for none.
  const std::int64_t due = sql::number(row, "due");
  row.reset();
  if (placed == due && (due == 0 || folder_.has_entry_for(student))) return;
  const auto file = file_of(due);
  if (file && !folder_.has(*file)) return;  // The teacher has deleted it.
  folder_.hand_in(student, file, file_of(placed));
  sql::run_once(database_, "UPDATE students SET placed = nullif(?, 0) WHERE name = ?", due,
                student);
}

std::optional<UploadFile> ClassStore::file_of(std::int64_t upload) {
  sql::Statement row(database_, "SELECT student, file FROM uploads WHERE id = ?");
  if (!sql::start(row, upload).executeStep()) return std::nullopt;
  return UploadFile{upload, sql::text(row, "student"), sql::text(row, "file")};
}

}  // namespace ttt::server
