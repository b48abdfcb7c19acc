#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/net/seat_file.hpp"
#include "client/play/table.hpp"
#include "client/system/loop.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

struct RemoteOptions {
  net::Address server;
  SeatOwner owner;  ///< Its server id is filled in once the server has given it.
  protocol::Join join;
  bool watch = false;         ///< Watch `join.room`, or with no room one live match after another.
  bool follows_room = false;  ///< Wait for the room to watch, and for each next match in it.
  bool afresh = false;        ///< Leave a match from an earlier run instead of carrying it on.
  bool asks_rivalry = true;

  std::optional<std::string> party_seat;   ///< The token of a party's game, to play instead.
  std::chrono::milliseconds last_look{0};  ///< How long the table stays after its room has closed.

  /// Where seats are kept from one run to the next, if they are.
  std::optional<std::filesystem::path> seat_folder;
  std::vector<std::string> server_options;  ///< A host's, to be saved with its seat.

  /// Asked after each loss of the connection: why the server will not be back, if that is known.
  std::function<std::optional<std::string>()> server_is_gone;
  std::chrono::seconds give_up_after = std::chrono::minutes(5);
};

/// A table on a server, which outlasts any number of lost connections. Destroying it keeps the seat
/// in a match that has begun, and gives up one that still waits for an opponent.
std::unique_ptr<Table> open_remote_table(Loop& loop, RemoteOptions options);

}  // namespace ttt::client
