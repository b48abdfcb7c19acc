#pragma once

#include <SQLiteCpp/Statement.h>

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/core/effects.hpp"
#include "server/store/database.hpp"
#include "server/store/scores.hpp"

namespace ttt::server {

/// Live matches, parties, finished games and scores, in SQLite. Its methods throw StoreError.
class Store {
 public:
  explicit Store(const std::filesystem::path& path);

  /// Made with the database, so it names the same server across restarts.
  const std::string& server_id() const { return server_id_; }

  /// Hands over the matches that the database held when it was opened, oldest first.
  std::vector<SavedMatch> take_matches() { return std::exchange(matches_, {}); }
  std::vector<SavedParty> take_parties() { return std::exchange(parties_, {}); }

  /// Nothing, unless another program has written to the database since the last call.
  std::optional<Forgotten> take_forgotten();

  /// Writes the changes in one transaction. Returns false, with none of them written, if another
  /// program holds the write lock.
  [[nodiscard]] bool commit(std::span<const Change> changes);

  protocol::Response answer(const Query& query);

  /// See DatabaseFile::check_in_place. `commit` leaves that to its caller.
  void check_in_place() { file_.check_in_place(); }

 private:
  protocol::GameList list_games(const protocol::ListGames& query);
  std::vector<std::pair<RoomId, Mark>> guests_in(RoomId first, RoomId last);
  void write(const MatchSetup& setup);
  void write(const MatchProgress& change);
  void write(const ForgetMatch& forget);
  void write(const protocol::GameRecord& game);
  void write(const PartySetup& party);
  void write(const Entrant& entrant);
  void write(const ForgetParty& forget);

  DatabaseFile file_;
  SQLite::Statement begin_;
  SQLite::Statement commit_;
  SQLite::Statement save_match_;
  SQLite::Statement save_progress_;
  SQLite::Statement save_game_in_play_;
  SQLite::Statement forget_match_;
  SQLite::Statement forget_progress_;
  SQLite::Statement add_game_;
  SQLite::Statement select_games_;
  SQLite::Statement select_games_of_player_;
  SQLite::Statement select_guests_;
  SQLite::Statement save_party_;
  SQLite::Statement save_entrant_;
  SQLite::Statement select_data_version_;
  Scores scores_;
  std::string server_id_;
  std::vector<SavedMatch> matches_;
  std::vector<SavedParty> parties_;
  std::int64_t data_version_ = 0;  ///< SQLite changes it when another program writes.
};

/// Takes a name out of a database, which a server may be using, and leaves no trace of it in the
/// files. Gives what it did, in sentences for the operator. Throws StoreError.
std::string forget_name(const std::filesystem::path& path, std::string_view name);

}  // namespace ttt::server
