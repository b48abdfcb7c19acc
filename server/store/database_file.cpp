#include "server/store/database_file.hpp"

#include <SQLiteCpp/Statement.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <cstring>
#include <thread>

#include "common/system/environment.hpp"
#include "common/text/unicode.hpp"
#include "server/store/schema.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view use_another = "Choose another file with --db.";

/// Up to this size the whole file is checked at start. Past it, finished games are left out, so
/// that starting takes no longer as they pile up.
constexpr std::uintmax_t max_bytes_to_check_whole = std::uintmax_t{4} * 1024 * 1024;

/// Read without SQLite, which may write to a database just by opening and closing it.
bool has_our_header(std::string_view header) {
  constexpr std::size_t application_id_offset = 68;
  return header.starts_with("SQLite format 3") && header.size() >= 100 &&
         header.substr(application_id_offset, 4) == "ttt!";
}

/// A server that has just been told to stop may hold the file for a moment longer.
bool lock_patiently(const Descriptor& file) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (try_lock(file)) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  return false;
}

void set_checkpoint_on_close(SQLite::Database& database, bool enabled) {
  sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled ? 0 : 1,
                    nullptr);
}

}  // namespace

DatabaseFile::DatabaseFile(fs::path path)
    : path_(std::move(path)), claim_(claim()), database_(open()) {
  // Closing would fold a crashed server's log into a file that we may yet refuse.
  set_checkpoint_on_close(database_, !fs::exists(path_.string() + "-wal"));
  try {
    inspect();
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode();
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
      refuse_as_damaged(error.what());
    }
    refuse(fmt::format("cannot be read ({})", error.what()),
           "Check that its folder is writable and its disk not full, or choose another with --db.");
  }
  try {
    migrate(database_, migrations());
  } catch (const SQLite::Exception& error) {
    report_failed_write(error);
  }
}

void DatabaseFile::accept() try {
  set_checkpoint_on_close(database_, true);
  // It holds tokens, and may be a copy that was made with wider rights.
  for (const char* suffix : {"", "-wal", "-shm"}) {
    ::chmod((path_.string() + suffix).c_str(), S_IRUSR | S_IWUSR);
  }
  // A commit then survives the death of this process, without waiting for the disk.
  database_.exec(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;"
      "PRAGMA journal_size_limit = 16777216");
} catch (const SQLite::Exception& error) {
  report_failed_write(error);
}

Descriptor DatabaseFile::claim() const {
  try {
    make_private_folder(path_.parent_path());
  } catch (const fs::filesystem_error& error) {
    refuse(fmt::format("has no folder ({})", error.code().message()), use_another);
  }
  Descriptor file(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.is_open()) {
    refuse(fmt::format("cannot be opened ({})", std::strerror(errno)), use_another);
  }
  if (!fs::is_regular_file(path_)) refuse("is not a regular file", use_another);
  if (!lock_patiently(file)) {
    refuse("is in use by another server",
           "Stop that one, or give this one its own file with --db.");
  }
  const std::string header = read_some(file.get());
  if (!header.empty() && !has_our_header(header)) {
    refuse("is not a ttt database, or its start is damaged", use_another);
  }
  return file;
}

SQLite::Database DatabaseFile::open() const try {
  // Counting its memory costs SQLite a lock for each allocation. This works only before first use.
  [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  constexpr int busy_timeout_ms = 2000;
  // An absolute path, so that a file called ":memory:" is a file.
  SQLite::Database database(fs::absolute(path_).string(),
                            SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, busy_timeout_ms);
  database.exec("PRAGMA temp_store = MEMORY");  // There may be no descriptor to spare.
  return database;
} catch (const SQLite::Exception& error) {
  refuse(fmt::format("cannot be opened ({})", error.what()), use_another);
}

void DatabaseFile::inspect() {
  const std::size_t version = database_.execAndGet("PRAGMA user_version").getUInt();
  if (version > migrations().size()) {
    refuse(fmt::format("is from a newer ttt (format {}; this one reads up to {})", version,
                       migrations().size()),
           "Upgrade ttt, or choose another file with --db.");
  }
  const auto check = [&](const std::string& pragma) {
    const std::string verdict = database_.execAndGet(pragma).getString();
    if (verdict != "ok") {
      refuse_as_damaged(first_characters(verdict.substr(verdict.rfind('\n') + 1), 80));
    }
  };
  if (fs::file_size(path_) <= max_bytes_to_check_whole) {
    check("PRAGMA quick_check");
    return;
  }
  SQLite::Statement tables(
      database_, "SELECT quote(name) FROM sqlite_schema WHERE type = 'table' AND name != 'games'");
  while (tables.executeStep()) {
    check(fmt::format("PRAGMA quick_check({})", tables.getColumn(0).getString()));
  }
}

void DatabaseFile::refuse_as_damaged(std::string_view detail) const {
  refuse(fmt::format("is damaged ({})", printable(detail)),
         "Restore a backup, or move it away to start afresh.");
}

void DatabaseFile::report_failed_write(const SQLite::Exception& error) const {
  throw StoreError(fmt::format(
      "Cannot write to the database {} ({}). All that players were sent is safe in it. Free some "
      "space or mend the disk, and start the server again.",
      printable(path_.string()), error.what()));
}

void DatabaseFile::refuse(std::string_view fault, std::string_view advice) const {
  throw StoreError(fmt::format("The database {} {}. {}", printable(path_.string()), fault, advice));
}

}  // namespace ttt::server
