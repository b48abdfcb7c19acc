#include "server/store/database.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "common/text/unicode.hpp"
#include "server/log.hpp"
#include "server/store/scores.hpp"

namespace ttt::server {
namespace {

StoreError explain(const std::filesystem::path& path, const SQLite::Exception& error) {
  const auto because = [&](std::string_view fault) {
    return fmt::format("{} ({})", fault, printable(error.what()));
  };
  switch (error.getErrorCode()) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return {path, because("cannot be read or written"),
              "All that players were sent is safe in it. Free some space or mend the disk, and "
              "start the server again."};
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
      return {path, because("cannot be written"),
              "Check that you may write to it, to its folder, and to any -wal and -shm beside it."};
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      return {path, "is locked by another program", "Close that program, and try again."};
    case SQLITE_NOMEM:
      return {path, "cannot be used, as the server is out of memory",
              "All that players were sent is safe in it. Free some memory, and try again."};
    default: return StoreError::damaged(path, error.what());
  }
}

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view use_another = "Choose another file with --db.";

/// The server's loop stands still while it waits for another program.
constexpr int patience_for_lock_ms = 50;

/// Up to this size the whole file is checked at start. Past it, only the live matches are, so that
/// starting takes no longer as finished games pile up.
constexpr std::uintmax_t max_bytes_to_check_whole = std::uintmax_t{4} * 1024 * 1024;

/// Read without SQLite, which may write to a database just by opening and closing it.
void check_header(std::string_view header, const fs::path& path) {
  constexpr std::size_t application_id_offset = 68;
  const bool is_ours = header.starts_with("SQLite format 3") && header.size() >= 100 &&
                       header.substr(application_id_offset, 4) == "ttt!";
  if (header.empty() || is_ours) return;
  throw StoreError(path, "is not a ttt database, or its start is damaged", use_another);
}

/// Waits half a second, since a server that has just been told to stop may still hold the file.
void lock_file(const Descriptor& file, const fs::path& path) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (try_lock(file)) return;
    if (errno != EAGAIN && errno != EACCES) {
      throw StoreError(path,
                       fmt::format("is on a file system without locks ({})", std::strerror(errno)),
                       "Put it on a local disk with --db; a network file system will not do.");
    }
    std::this_thread::sleep_for(25ms);
  }
  throw DatabaseInUse(path, "is in use by another server",
                      "Stop that one, or give this one its own file with --db.");
}

/// Opens or makes the file, and keeps other servers out of it while the descriptor lives.
Descriptor claim_file(const fs::path& path) {
  try {
    make_private_folder(path.parent_path());
  } catch (const fs::filesystem_error& error) {
    throw StoreError(path, fmt::format("has no folder ({})", error.code().message()), use_another);
  }
  if (std::error_code missing; fs::file_size(path, missing) == 0) {
    log_warning("the file {:?} is empty, so the server starts with no games", path.string());
  }
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.is_open()) {
    throw StoreError(path, fmt::format("cannot be opened ({})", std::strerror(errno)), use_another);
  }
  if (!fs::is_regular_file(path)) throw StoreError(path, "is not a regular file", use_another);
  lock_file(file, path);
  check_header(read_some(file.get()), path);
  return file;
}

/// SQLite calls this, while the server starts, for as long as another program holds a lock.
int wait_for_lock(void* /*context*/, int earlier_calls) {
  if (earlier_calls == 10) log_warning("waiting for another program to unlock the database");
  std::this_thread::sleep_for(50ms);
  return 1;  // Try again.
}

SQLite::Database open_database(const fs::path& path) {
  // Counting its memory costs SQLite a lock for each allocation. This works only before first use.
  [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // An absolute path, so that a file called ":memory:" is a file.
  SQLite::Database database(fs::absolute(path).string(),
                            SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
  sqlite3_busy_handler(database.getHandle(), wait_for_lock, nullptr);
  database.exec("PRAGMA temp_store = MEMORY");  // There may be no descriptor to spare.
  return database;
}

void set_checkpoint_on_close(SQLite::Database& database, bool enabled) {
  sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled ? 0 : 1,
                    nullptr);
}

/// 0 for an empty file.
unsigned format_of(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getUInt();
}

/// Brings an empty or older database to the current format. Call it inside a transaction.
void upgrade(SQLite::Database& database, unsigned format) {
  if (format > 0) {
    log_warning(
        "upgrading the database from format {} to {}, which an older ttt cannot read; "
        "stopping now would leave it as it was",
        format, current_format);
  }
  add_key_function(database);
  for (const auto& step : format_steps().subspan(format)) database.exec(std::string(step.bytes));
  if (format < 2) score_stored_games(database);
  database.exec(fmt::format("PRAGMA user_version = {}", current_format));
}

}  // namespace

ino_t inode_of(const fs::path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

StoreError::StoreError(const std::filesystem::path& path, std::string_view fault,
                       std::string_view advice)
    : runtime_error(
          fmt::format("The database {} {}. {}", printable(path.string()), fault, advice)) {}

StoreError::StoreError(const std::filesystem::path& path, const SQLite::Exception& error)
    : StoreError(explain(path, error)) {}

StoreError StoreError::damaged(const std::filesystem::path& path, std::string_view detail) {
  return {path, fmt::format("is damaged ({})", printable(detail)),
          "Restore a backup, or move it away to start afresh."};
}

DatabaseFile::DatabaseFile(fs::path path)
    : path_(std::move(path)), claim_(claim_file(path_)), database_(open_database(path_)) {
  // Closing would fold a crashed server's log into a file that we may yet refuse.
  set_checkpoint_on_close(database_, !fs::exists(path_.string() + "-wal"));
  const unsigned format = format_of(database_);
  if (format > current_format) {
    throw StoreError(path_,
                     fmt::format("is from a newer ttt (format {}; this one reads up to {})", format,
                                 current_format),
                     "Upgrade ttt, or choose another file with --db.");
  }
  check_for_damage();
  if (format < current_format) {
    upgrade_.emplace(database_, SQLite::TransactionBehavior::IMMEDIATE);
    upgrade(database_, format);
  }
}

DatabaseFile::~DatabaseFile() {
  try {
    check_in_place();  // There may have been no commit since it went.
  } catch (const std::exception& error) {
    log_error("{}", error.what());
  }
}

void DatabaseFile::accept() {
  if (upgrade_) upgrade_->commit();
  set_checkpoint_on_close(database_, true);
  // A commit appends to the log, and waits until that is on the disk. Deleted rows are zeroed.
  database_.exec(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
      "PRAGMA journal_size_limit = 16777216");
  database_.setBusyTimeout(patience_for_lock_ms);

  format_of(database_);  // The first read makes the write-ahead log and its index.
  for (const char* suffix : {"", "-wal", "-shm"}) {
    const std::string file = fs::canonical(path_).string() + suffix;
    ::chmod(file.c_str(), S_IRUSR | S_IWUSR);  // It holds tokens, and may be a careless copy.
    inodes_[file] = inode_of(file);
  }
  sync();
}

/// What has been read may be shown to players, but need not be on the disk yet: the file may be new
/// or a fresh copy, and the last server may have been killed before it synced its log.
void DatabaseFile::sync() {
  const Descriptor log(
      ::open((fs::canonical(path_).string() + "-wal").c_str(), O_RDONLY | O_CLOEXEC));
  if (!sync_file(claim_) || !sync_file(log)) {
    throw StoreError(path_, fmt::format("cannot be written to the disk ({})", std::strerror(errno)),
                     "Free some space or mend the disk, and start the server again.");
  }
  sync_folder_of(path_);
}

bool DatabaseFile::rewrite() try {
  // One copy is a temporary file, and another passes through the log. Filling the disk to find out
  // whether they fit would harm other programs.
  const auto pragma = [this](const char* text) { return database_.execAndGet(text).getInt64(); };
  const std::int64_t pages = pragma("PRAGMA page_count") - pragma("PRAGMA freelist_count");
  std::error_code unknown;  // It then gives the largest number.
  if (std::cmp_less(fs::space(path_, unknown).available, 2 * pages * pragma("PRAGMA page_size"))) {
    return false;
  }
  const int outcome = database_.tryExec("PRAGMA temp_store = FILE; VACUUM");
  const SQLite::Exception failure(database_.getHandle(), outcome);
  database_.tryExec("PRAGMA temp_store = MEMORY");
  empty_log();
  if (outcome != SQLITE_OK && outcome != SQLITE_FULL) throw StoreError(path_, failure);
  return outcome == SQLITE_OK;
} catch (const SQLite::Exception& error) {
  throw StoreError(path_, error);
}

void DatabaseFile::empty_log() try {
  // A reader, such as a backup, holds the log until it ends.
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (database_.execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() == 0) return;
  }
  throw StoreError(path_, "is being read by another program, so old rows stay in its log",
                   "Let that program end, and run this again.");
} catch (const SQLite::Exception& error) {
  throw StoreError(path_, error);
}

void DatabaseFile::check_in_place() {
  const auto gone = std::ranges::find_if(
      inodes_, [](const auto& file) { return inode_of(file.first) != file.second; });
  if (gone == inodes_.end()) return;
  const std::string fault =
      fmt::format("can no longer be used: {} was deleted, moved or replaced while the server ran",
                  printable(fs::path(gone->first).filename().string()));
  inodes_.clear();  // One rescue is enough.
  throw StoreError(path_, fault, rescue());
}

/// Copies the database from the files that are still open, and tells the operator how that went.
std::string DatabaseFile::rescue() try {
  // Empties the log, which would otherwise be applied to whatever file now has the database's name.
  database_.tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
  make_private_folder(path_.parent_path());
  std::string copy = fs::absolute(path_).string() + ".rescued-XXXXXX";
  const Descriptor file(::mkstemp(copy.data()));
  if (!file.is_open()) throw std::system_error(errno, std::generic_category());
  sql::run_once(database_, "VACUUM INTO ?", copy);
  if (!sync_file(file)) throw std::system_error(errno, std::generic_category());
  sync_folder_of(copy);
  return fmt::format("All that it held is saved in {}: restore that as you would a backup.",
                     printable(copy));
} catch (const std::runtime_error& error) {
  return fmt::format("No copy could be saved ({}). Put it back, or restore a backup.",
                     error.what());
}

void DatabaseFile::check_for_damage() {
  const auto check = [&](const std::string& pragma) {
    const std::string verdict = database_.execAndGet(pragma).getString();
    if (verdict == "ok") return;
    throw StoreError::damaged(path_, first_characters(verdict.substr(verdict.rfind('\n') + 1), 80));
  };
  if (fs::file_size(path_) <= max_bytes_to_check_whole) {
    check("PRAGMA quick_check");
    return;
  }
  for (const char* table :
       {"server", "matches", "progress", "parties", "entrants", "meetings", "grants"}) {
    if (database_.tableExists(table)) check(fmt::format("PRAGMA quick_check({})", table));
  }
}

namespace sql {

void set(Statement& statement, int index, const std::string& text) {
  statement.bindNoCopy(index, text);
}

void set(Statement& statement, int index, double number) { statement.bind(index, number); }

void set(Statement& statement, int index, Mark mark) {
  statement.bindNoCopy(index, mark == Mark::X ? "X" : "O");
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
  return split_at(text(row, column), ',');
}

}  // namespace sql
}  // namespace ttt::server
