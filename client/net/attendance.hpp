#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "client/net/queries.hpp"
#include "client/net/remote_table.hpp"

namespace ttt::client {

inline std::filesystem::path party_folder() { return state_folder() / "parties"; }

/// One person's or bot's time at a party, between its games. It follows the party, enters when they
/// are ready, and outlasts lost connections. Each game is played at an ordinary remote table. The
/// token that says who they are is kept on disk, so the next run is the same player.
class Attendance {
 public:
  using Milliseconds = std::chrono::milliseconds;

  /// It begins by resting.
  Attendance(Loop& loop, net::Address server, std::string party, std::string name);

  /// Asks for a game, after the pause.
  void enter(Milliseconds pause = {}) { ask_anew(Clock::now() + pause); }
  void enter_as(std::string name);
  void rest() { ask_anew(std::nullopt); }
  bool is_resting() const { return !enter_at_; }

  /// Never waits. Throws std::runtime_error once the party, or its server, is gone.
  const Latest<protocol::PartyState>& latest() const;
  Milliseconds time_left() const;

  /// Why the last entry came to nothing, once.
  std::optional<Refusal> take_refusal() { return std::exchange(refusal_, std::nullopt); }

  /// This player's line in the standings, if they have one.
  const protocol::PartyPlayer* me() const;

  /// Their points and place, and what they are waiting for.
  std::string situation() const;

  bool has_game() const { return seat_.has_value(); }

  /// The table of that game. It shows the last position for the time given.
  std::unique_ptr<Table> open_table(Milliseconds last_look = {}) const;

  /// Enters again after that game. It rests instead if they left the game, or lost it on time
  /// without a move, so that nobody who has gone feeds points to the others.
  void carry_on(const View& last, Milliseconds pause);

 private:
  struct Line;  ///< The coroutines, which keep Asio out of this header.

  void ask_anew(std::optional<Time> enter_at);
  void find_token(const std::string& server_id, bool makes_one);
  std::string reason_to_wait() const;

  Loop& loop_;
  net::Address server_;
  std::string party_;
  std::string name_;
  std::optional<std::string> token_;
  std::optional<SavedFile> token_file_;
  std::optional<Time> enter_at_;
  Latest<protocol::PartyState> latest_;
  std::optional<Time> heard_at_;  ///< When the party last came.
  std::optional<Refusal> refusal_;
  std::optional<std::string> seat_;  ///< The token of the game that waits.
  std::shared_ptr<Task> task_;       ///< Last, so that it has ended before the rest is destroyed.
};

}  // namespace ttt::client
