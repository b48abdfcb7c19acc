#pragma once

#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/core/effects.hpp"
#include "server/store/database_file.hpp"

namespace ttt::server {

/// Live matches and finished games, in SQLite. Its methods throw StoreError.
class Store {
 public:
  explicit Store(const std::filesystem::path& path);

  /// Made with the database, so it names the same server across restarts.
  const std::string& server_id() const { return server_id_; }

  /// Oldest first.
  std::vector<SavedMatch> load_matches();

  /// Adds to the open transaction, opening one if need be. It is lost unless `commit` follows.
  void apply(const Change& change);
  void commit();

  protocol::GameList history(const protocol::ListGames& query);

 private:
  SQLite::Statement prepare(const char* sql);
  std::string read_server_id();
  void write(const MatchSetup& setup);
  void write(const MatchProgress& change);
  void write(const ForgetMatch& forget);
  void write(const protocol::GameRecord& game);
  void sweep_progress();

  DatabaseFile file_;
  SQLite::Statement begin_;
  SQLite::Statement commit_;
  SQLite::Statement insert_match_;
  SQLite::Statement insert_progress_;
  SQLite::Statement delete_match_;
  SQLite::Statement insert_game_;
  SQLite::Statement select_games_;
  std::string server_id_;
  bool in_transaction_ = false;
  std::unordered_map<RoomId, std::int64_t> last_rows_;  ///< In `progress`, for each match.
  std::int64_t rows_until_sweep_ = 0;
};

}  // namespace ttt::server
