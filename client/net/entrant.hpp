#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "client/net/queries.hpp"
#include "client/net/remote_table.hpp"

namespace ttt::client {

inline std::filesystem::path party_folder() { return state_folder() / "parties"; }

/// A person or a bot at a party. It follows the party, enters it when they are ready, and opens a
/// table for each game that they are given, all on one connection. The token that says who they are
/// is kept on disk, so the next run is the same player.
class Entrant final : private Connection::Listener {
 public:
  using Milliseconds = std::chrono::milliseconds;

  /// It begins by resting. A game's table shows the last position for the time given.
  Entrant(Connection& connection, std::string party, Milliseconds last_look = {});

  /// Asks for a game, after the pause.
  void enter(Milliseconds pause = {});
  void rest();
  bool is_resting() const { return is_resting_; }

  /// Never waits. Throws std::runtime_error once the party, or its server, is gone.
  const Latest<protocol::PartyState>& latest() const;
  Milliseconds time_left() const;
  bool is_over() const {
    return latest_.answer && latest_.answer->status == protocol::PartyStatus::over;
  }

  /// Why the party has turned them away, once.
  std::optional<Refusal> take_refusal() { return std::exchange(refusal_, std::nullopt); }

  /// This player's line in the standings, if they have one.
  const protocol::PartyPlayer* me() const;

  /// Their points and place, and what they are waiting for.
  std::string situation() const;

  /// The table of the game that they have been given, if any.
  Table* game() const { return game_.get(); }

  /// Closes that table, and enters again unless they or the server have said that they rest.
  void carry_on(const View& last, Milliseconds pause);

 private:
  /// What the server knows of the present socket.
  enum class Entry : std::uint8_t { none, ready, resting };

  void on_status(Connection::Status status) override;
  void on_message(const protocol::Response& message) override;
  void on_turned_away(const Refusal& refusal);
  void tell_server();
  void find_token(bool makes_one);
  std::string reason_to_wait() const;

  std::string party_;
  Milliseconds last_look_;
  std::optional<std::string> token_;
  std::optional<SavedFile> token_file_;
  bool is_resting_ = true;
  Timer pause_;  ///< Until they ask for their next game.
  Entry entry_ = Entry::none;
  Latest<protocol::PartyState> latest_;
  Time heard_at_;  ///< When the party last came.
  std::optional<Refusal> refusal_;
  std::optional<std::string> failure_;
  std::unique_ptr<Table> game_;
};

}  // namespace ttt::client
