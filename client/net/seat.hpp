#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "client/net/seat_file.hpp"
#include "client/net/server_key.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// A player's seat on a server, and the request for it. It keeps the seat's token from one socket
/// to the next, and on disk from one run to the next. It sends nothing itself.
class Seat {
 public:
  /// `wanted` has the join to send, and whatever else is to be saved; or else the token of a seat
  /// in a party's game. With no folder nothing is saved. `warn` is told if saving fails.
  Seat(SavedSeat wanted, std::optional<std::filesystem::path> folder,
       std::function<void(std::string)> warn)
      : wanted_(std::move(wanted)), folder_(std::move(folder)), warn_(std::move(warn)) {
    has_match_ = !wanted_.token.empty();
    if (has_match_) token_ = wanted_.token;
  }

  /// A `resume` if there is a token, from this run or an earlier one. Otherwise a `join`.
  protocol::Request request(const std::string& server);

  /// Takes the refusal of that request. Gives the failure to report, or nothing to ask again.
  std::optional<std::string> refused(const protocol::Request& request, const Refusal& refusal);

  /// Notes the server's token, the room's name and settings, and the seconds that the player would
  /// have to return if they dropped out now.
  void remember(const std::string& token, const protocol::State& state,
                std::optional<int> grace = {});

  /// Notes that the player is still there.
  void touch() const {
    if (file_) file_->touch();
  }

  /// Lets the next run find the seat under this name too.
  void add_name(const std::string& name);

  /// Gives the seat up, so that the next request is for another match.
  void forget();

  bool has_match() const { return has_match_; }
  bool has_match_elsewhere(const std::string& server) const {
    return has_match_ && !is_same_server(wanted_.owner.server, server);
  }
  bool is_from_an_earlier_run() const { return is_from_an_earlier_run_; }
  bool was_named() const { return is_from_an_earlier_run_ && !file_->seat().is_quick(); }

 private:
  void save(const protocol::Join& match);

  SavedSeat wanted_;
  std::optional<std::filesystem::path> folder_;
  std::function<void(std::string)> warn_;
  std::optional<std::string> token_;
  std::optional<SeatFile> file_;
  std::optional<protocol::Join> waiting_room_;  ///< To make it again, if the server has lost it.
  bool has_match_ = false;                      ///< Both players have come.
  bool is_from_an_earlier_run_ = false;
  bool looks_on_disk_ = true;
};

}  // namespace ttt::client
