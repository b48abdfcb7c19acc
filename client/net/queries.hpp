// Questions for a server that need no seat.
#pragma once

#include <string>
#include <vector>

#include "client/net/pending.hpp"
#include "client/system/loop.hpp"
#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// Every page of them.
Pending<std::vector<protocol::RoomSummary>> fetch_rooms(Loop& loop, const net::Address& server);

/// Every page of them.
Pending<std::vector<protocol::Standing>> fetch_standings(Loop& loop, const net::Address& server,
                                                         const std::string& variant);

Pending<protocol::GameList> fetch_games(Loop& loop, const net::Address& server,
                                        const protocol::ListGames& query);

Pending<protocol::Rivalry> fetch_rivalry(Loop& loop, const net::Address& server,
                                         const std::string& name, const std::string& against);

}  // namespace ttt::client
