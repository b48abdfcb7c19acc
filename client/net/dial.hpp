// From a server's name to a connected socket.
#pragma once

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>

#include <chrono>
#include <stdexcept>
#include <vector>

#include "common/net/address.hpp"

namespace ttt::client {

/// How long a name server, an attempt to connect, or an answer may take.
inline constexpr std::chrono::seconds network_timeout{10};

/// A connection could not be made, or has ended. `what()` says why, in a player's words.
struct ConnectionLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

ConnectionLost no_answer(const net::Address& server);

/// Looks the server up, and connects. Throws ConnectionLost.
asio::awaitable<asio::ip::tcp::socket> dial(net::Address server);

/// Connects to the first of its addresses that answers. A silent one does not hold up the others.
asio::awaitable<asio::ip::tcp::socket> connect_to_first(
    std::vector<asio::ip::tcp::endpoint> endpoints, net::Address server);

}  // namespace ttt::client
