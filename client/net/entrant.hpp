#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "client/net/party_token.hpp"
#include "client/net/queries.hpp"
#include "client/net/remote_table.hpp"

namespace ttt::client {

/// A person or a bot at a party. It follows the party, enters it when they are ready, and opens a
/// table for each game that they are given, all on one connection.
class Entrant final : private Connection::Listener {
 public:
  using Milliseconds = std::chrono::milliseconds;

  /// It begins by resting. A game's table shows the last position for the time given.
  Entrant(Connection& connection, std::string party, Milliseconds last_look = {});

  /// Asks for a game, after the pause.
  void enter(Milliseconds pause = {});
  void rest();
  bool is_resting() const { return is_resting_; }

  /// Enters in the place that the host's code hands over. If it is refused, nothing changes.
  void take_place(std::string code);

  /// Leaves a party that is over for its host's next one. A player enters that one too.
  void go_on_to(std::string next);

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

  /// How their last game ended, their points and place, and what they are waiting for.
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
  void on_party(const protocol::PartyState& party);
  void on_turned_away(const Refusal& refusal);
  void tell_server();
  void send_enter();
  void send_code();
  void send_follow();
  PartyToken::Owner token_owner() const;
  std::string what_comes_next() const;

  std::string party_;
  Milliseconds last_look_;
  std::optional<PartyToken> token_;
  std::optional<PartyToken> former_token_;  ///< Until a code has been answered.
  std::optional<std::string> code_;         ///< Until it has been sent.
  std::optional<std::string> you_;          ///< Their name in the party, as it was last heard.
  bool is_turned_away_ = false;
  bool has_newer_name_ = false;  ///< The connection's name has changed since `you_` did.
  bool is_resting_ = true;
  Timer pause_;  ///< Until they ask for their next game.
  Entry entry_ = Entry::none;
  Latest<protocol::PartyState> latest_;
  Time heard_at_;  ///< When the party last came.
  std::optional<Refusal> refusal_;
  std::optional<std::string> failure_;
  std::unique_ptr<Table> game_;
  std::string seen_out_;  ///< The room of the last game whose end they were shown.
};

}  // namespace ttt::client
