#pragma once

#include <SQLiteCpp/Exception.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace ttt::server {

/// A failure of the database, in words for the operator: what is wrong, and what to do about it.
class StoreError : public std::runtime_error {
 public:
  /// Reads "The database PATH FAULT. ADVICE".
  StoreError(const std::filesystem::path& path, std::string_view fault, std::string_view advice);

  /// Chooses the words by SQLite's error code.
  StoreError(const std::filesystem::path& path, const SQLite::Exception& error);

  static StoreError damaged(const std::filesystem::path& path, std::string_view detail);
};

}  // namespace ttt::server
