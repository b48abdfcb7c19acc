// The SQLite file itself, and passing values to and from its statements.
#pragma once

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Exception.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/embed.hpp"
#include "common/game/mark.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::server {

inline constexpr unsigned current_format = 4;

/// The SQL in formats/, which the build compiles in: the step to each format from the one before.
EmbeddedFiles format_steps();

/// What tells a file from another that takes its name. 0 if there is no such file.
ino_t inode_of(const std::filesystem::path& path);

/// A failure of the database, in words for the operator: what is wrong, and what to do about it.
class StoreError : public std::runtime_error {
 public:
  /// Reads "The database PATH FAULT. ADVICE".
  StoreError(const std::filesystem::path& path, std::string_view fault, std::string_view advice);

  /// Chooses the words by SQLite's error code.
  StoreError(const std::filesystem::path& path, const SQLite::Exception& error);

  static StoreError damaged(const std::filesystem::path& path, std::string_view detail);
};

/// The failure to open a database that another server holds.
struct DatabaseInUse : StoreError {
  using StoreError::StoreError;
};

/// An open database that is ours, sound, in the current format, and held by this server alone.
/// Its methods throw StoreError or SQLite::Exception.
class DatabaseFile {
 public:
  /// Makes the file if need be. Nothing in it changes until `accept`, so the caller can read it in
  /// the current format and still refuse it.
  explicit DatabaseFile(std::filesystem::path path);
  ~DatabaseFile();

  /// Commits any upgrade of the format, and makes the file ready for writing.
  void accept();

  /// Throws if one of its files has been deleted, moved or replaced, having first saved a copy.
  /// Writes would still succeed, but the next server would not find them.
  void check_in_place();

  /// Writes the database afresh, which leaves nothing of deleted rows in the file, and shrinks it.
  /// False, with nothing changed, if the disk has no room for that.
  [[nodiscard]] bool rewrite();

  /// Moves all of the write-ahead log into the file, and leaves no old row in the log.
  void empty_log();

  const std::filesystem::path& path() const { return path_; }
  SQLite::Database& sql() { return database_; }

 private:
  void check_for_damage();
  void sync();
  std::string rescue();

  std::filesystem::path path_;
  Descriptor claim_;  ///< Outlives the database: closing it would drop SQLite's locks too.
  SQLite::Database database_;
  std::optional<SQLite::Transaction> upgrade_;
  std::map<std::string, ino_t> inodes_;  ///< Of each of its files by path, once it is accepted.
};

namespace sql {

using SQLite::Statement;

/// Text is not copied, so it must last until the statement has run.
void set(Statement& statement, int index, const std::string& text);
void set(Statement& statement, int index, double number);
void set(Statement& statement, int index, Mark mark);

void set(Statement& statement, int index, std::integral auto number) {
  statement.bind(index, static_cast<std::int64_t>(number));
}

template <typename T>
void set(Statement& statement, int index, const std::optional<T>& value) {
  if (value) {
    set(statement, index, *value);
  } else {
    statement.bind(index);  // NULL
  }
}

/// Readies a statement to run again, with these values for its parameters in order. Step through
/// all of its rows: one that is left part way would keep the database's log from being emptied.
Statement& start(Statement& statement, const auto&... values) {
  statement.tryReset();
  int index = 0;  // NOLINT(misc-const-correctness): it is constant only with no values.
  (set(statement, ++index, values), ...);
  return statement;
}

void run(Statement& statement, const auto&... values) { start(statement, values...).exec(); }

/// For a statement that is too rare to keep. Gives the number of rows that it changed.
int run_once(SQLite::Database& database, const std::string& text, const auto&... values) {
  Statement statement(database, text);
  return start(statement, values...).exec();
}

std::string text(const Statement& row, const char* column);
std::int64_t number(const Statement& row, const char* column);
bool flag(const Statement& row, const char* column);
std::optional<Mark> mark(const Statement& row, const char* column);

/// A list is stored as one text, with commas.
std::vector<std::string> list(const Statement& row, const char* column);
inline std::string joined(const std::vector<std::string>& list) { return join_with(list, ","); }

}  // namespace sql
}  // namespace ttt::server
