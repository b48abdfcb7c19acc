// Questions for a server that need no seat. Each throws std::runtime_error, in a player's words.
#pragma once

#include <vector>

#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// Every page of them.
std::vector<protocol::RoomSummary> fetch_rooms(const net::Address& server);

protocol::GameList fetch_games(const net::Address& server, const protocol::ListGames& query);

}  // namespace ttt::client
