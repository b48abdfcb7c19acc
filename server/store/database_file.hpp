#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Transaction.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "common/system/os.hpp"
#include "server/store/store_error.hpp"

namespace ttt::server {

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

  const std::filesystem::path& path() const { return path_; }
  SQLite::Database& sql() { return database_; }

 private:
  void check_for_damage();
  std::string rescue();

  std::filesystem::path path_;
  Descriptor claim_;  ///< Outlives the database: closing it would drop SQLite's locks too.
  SQLite::Database database_;
  std::optional<SQLite::Transaction> upgrade_;
  std::map<std::string, ino_t> inodes_;  ///< Of each of its files by path, once it is accepted.
};

}  // namespace ttt::server
