#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/net/seat_file.hpp"
#include "client/play/table.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

struct RemoteOptions {
  net::Address server;
  SeatOwner owner;  ///< Its server id is filled in once the server has given it.
  protocol::Join join;
  bool watch = false;  ///< Watch `join.room` instead of playing.

  /// Where seats are kept from one run to the next, if they are.
  std::optional<std::filesystem::path> seat_folder;

  /// Asked after each loss of the link: why the server will not be back, if that is known.
  std::function<std::optional<std::string>()> server_is_gone;
  std::chrono::seconds give_up_after = std::chrono::minutes(5);
};

/// A table on a server, which outlasts any number of lost links. It runs on a thread of its own, so
/// its heartbeat goes on whatever the interface or a bot is doing.
std::unique_ptr<Table> open_remote_table(RemoteOptions options);

}  // namespace ttt::client
