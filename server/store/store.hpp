#pragma once

#include <SQLiteCpp/Statement.h>

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/net/proof.hpp"
#include "server/core/effects.hpp"
#include "server/store/database.hpp"
#include "server/store/scores.hpp"

namespace ttt::server {

/// Live matches, parties, finished games, names and scores, in SQLite. Its methods throw
/// StoreError.
class Store {
 public:
  /// How many rows of each kind had a name that was forgotten.
  struct Forgotten {
    int games = 0;
    int standings = 0;
    int rivalries = 0;
    int players = 0;
  };

  explicit Store(const std::filesystem::path& path);

  /// Made with the database, so they stand for the same server across restarts.
  const std::string& server_id() const { return server_id_; }
  const net::Signer& signer() const { return signer_; }

  /// Hands over the matches that the database held when it was opened, oldest first.
  std::vector<SavedMatch> take_matches() { return std::exchange(matches_, {}); }
  std::vector<SavedParty> take_parties() { return std::exchange(parties_, {}); }
  std::vector<SavedGrant> take_grants() { return std::exchange(grants_, {}); }

  /// For as long as the store lives.
  StoredNames names();

  /// Writes the changes in one transaction, and returns once that is on the disk. Returns false,
  /// with none of them written, if another program holds the write lock.
  [[nodiscard]] bool commit(std::span<const Change> changes);

  /// The request must be a protocol::StoredQuery. Each of those has a `look_up` below.
  protocol::Response answer(const protocol::Request& query);

  std::string last_spelling(const std::string& name);

  // For the operator. Each is one transaction, and the store can go on if it fails.

  /// Takes a name out of the finished games and the scores, and from its keys. Matches and parties
  /// are the hub's.
  Forgotten forget(std::string_view name);

  /// Deletes the games that are older than this, and says how many. The scores stay.
  int prune(std::chrono::days age);
  void reset_scores();

  DatabaseFile& file() { return file_; }

 private:
  protocol::GameList look_up(const protocol::ListGames& query);
  protocol::Standings look_up(const protocol::ListStandings& query) {
    return scores_.answer(query);
  }
  protocol::Rivalry look_up(const protocol::AskRivalry& query) { return scores_.answer(query); }

  bool step(SQLite::Statement& rows);
  auto maintain(const auto& work);
  void write(const MatchSetup& setup);
  void write(const MatchProgress& change);
  void write(const DeleteMatch& match);
  void write(const protocol::GameRecord& game);
  void write(const KeptName& kept);
  void write(const Grant& grant);
  void write(const DeleteGrant& grant);
  void write(const PartySetup& party);
  void write(const Entrant& entrant);
  void write(const DeleteEntrant& entrant);
  void write(const Meeting& meeting);
  void write(const DeleteParty& party);

  DatabaseFile file_;
  SQLite::Statement begin_;
  SQLite::Statement commit_;
  SQLite::Statement save_match_;
  SQLite::Statement save_progress_;
  SQLite::Statement delete_match_;
  SQLite::Statement delete_progress_;
  SQLite::Statement add_game_;
  SQLite::Statement select_games_;
  SQLite::Statement select_games_of_player_;
  SQLite::Statement add_owner_;
  SQLite::Statement select_owner_;
  SQLite::Statement select_numbered_names_;
  SQLite::Statement save_party_;
  SQLite::Statement save_entrant_;
  SQLite::Statement save_meeting_;
  Scores scores_;
  std::string server_id_;
  net::Signer signer_;
  std::vector<SavedMatch> matches_;
  std::vector<SavedParty> parties_;
  std::vector<SavedGrant> grants_;
};

}  // namespace ttt::server
