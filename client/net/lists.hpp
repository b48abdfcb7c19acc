// Reading every page of a list, from a server that may never stop saying "more".
#pragma once

#include <string>
#include <vector>

#include "client/net/connection.hpp"

namespace ttt::client {

asio::awaitable<std::vector<protocol::RoomSummary>> read_rooms(Connection& connection);
asio::awaitable<std::vector<protocol::Standing>> read_standings(Connection& connection,
                                                                std::string variant);

}  // namespace ttt::client
