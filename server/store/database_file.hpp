#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "common/system/descriptor.hpp"

namespace ttt::server {

/// A failure of the database, in words for the operator.
class StoreError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An open database that is ours, sound, current, and held by this server alone.
class DatabaseFile {
 public:
  /// Makes the file if need be. Throws StoreError, having changed nothing, if it will not do.
  explicit DatabaseFile(std::filesystem::path path);

  /// Makes it ready for writing. Until then it can still be refused and left as it was.
  void accept();

  SQLite::Database& sql() { return database_; }

  [[noreturn]] void refuse_as_damaged(std::string_view detail) const;
  [[noreturn]] void report_failed_write(const SQLite::Exception& error) const;

 private:
  Descriptor claim() const;
  SQLite::Database open() const;
  void inspect();
  [[noreturn]] void refuse(std::string_view fault, std::string_view advice) const;

  std::filesystem::path path_;
  Descriptor claim_;  ///< Outlives the database: closing it would drop SQLite's locks too.
  SQLite::Database database_;
};

}  // namespace ttt::server
