#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/net/connection.hpp"
#include "client/net/seat_file.hpp"
#include "client/play/table.hpp"

namespace ttt::client {

struct RemoteOptions {
  SavedSeat seat;  ///< The join to send, and what is saved with its token.
  std::optional<std::filesystem::path> seat_folder;  ///< Where it is saved, if it is.
  bool afresh = false;  ///< Leave a match from an earlier run instead of carrying it on.
  bool asks_rivalry = true;
  std::chrono::milliseconds last_look{0};  ///< How long the table stays after its room has closed.

  /// Asked after each loss of the connection: why the server will not be back, if that is known.
  std::function<std::optional<std::string>()> server_is_gone;
  std::chrono::seconds give_up_after = time_to_reconnect;
};

/// A player's table on a server. It joins or resumes as soon as the connection is welcomed, and
/// outlasts any number of losses. Destroying it keeps the seat in a match, and gives up one that
/// still waits for an opponent.
std::unique_ptr<Table> open_remote_table(Connection& connection, RemoteOptions options);

/// A spectator's table. With no room, it follows one live match after another. With `follows_room`
/// it waits for that room, and shows each next match in it.
std::unique_ptr<Table> open_spectator_table(Connection& connection, std::optional<std::string> room,
                                            bool follows_room);

}  // namespace ttt::client
