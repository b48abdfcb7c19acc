#pragma once

#include <optional>
#include <string>

#include "client/net/connection.hpp"
#include "client/net/remote_table.hpp"

namespace ttt::client {

/// The way into a room: it takes a seat back, takes a new one, or finds a match to watch. It holds
/// the seat's token from one connection to the next, and on disk from one run to the next.
class Entry {
 public:
  Entry(RemoteOptions options, std::function<void(Message)> tell)
      : options_(std::move(options)), tell_(std::move(tell)), token_(options_.party_seat) {}

  /// Gives nothing if a spectator has no match to watch just now. Throws RefusalError if the room
  /// turns the player away, and std::runtime_error if their match is gone.
  asio::awaitable<std::optional<protocol::Joined>> enter(Connection& connection,
                                                         std::string server_id);

  /// Notes the room's name and settings, and whether its match has begun.
  void remember(const protocol::State& state);

  /// Gives the seat up, so that the next `enter` finds another match.
  void forget();

  /// Has a spectator's next `enter` choose this room only while a game is in play there.
  void pass_over(std::string room) { passed_over_ = std::move(room); }

  bool has_token() const { return token_.has_value(); }
  bool has_match_to_lose() const { return token_ && has_begun_; }
  bool is_from_an_earlier_run() const { return from_an_earlier_run_; }
  bool was_named() const { return from_an_earlier_run_ && !file_->seat().is_quick(); }
  bool is_practice() const {
    return (file_ ? file_->seat().join : options_.join).computer.has_value();
  }
  bool follows_matches() const {
    return options_.watch && (!options_.join.room || options_.follows_room);
  }

 private:
  asio::awaitable<std::optional<protocol::Joined>> watch(Connection& connection);
  asio::awaitable<std::optional<protocol::Joined>> resume(Connection& connection);
  asio::awaitable<protocol::Joined> join(Connection& connection);
  bool claim_saved_seat();
  void save(const protocol::Join& match);

  RemoteOptions options_;
  std::function<void(Message)> tell_;
  std::optional<std::string> token_;
  std::optional<SeatFile> file_;
  std::optional<protocol::Join> waiting_room_;  ///< To make it again, if the server has lost it.
  bool has_begun_ = false;
  bool from_an_earlier_run_ = false;
  bool looks_on_disk_ = true;
  std::optional<std::string> watched_;
  std::optional<std::string> passed_over_;
};

}  // namespace ttt::client
