#pragma once

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <chrono>
#include <memory>
#include <stdexcept>
#include <vector>

#include "client/system/loop.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

/// A connection could not be made, or has ended. `what()` says why, in a player's words.
struct ConnectionLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

ConnectionLost no_answer(const net::Address& server, std::chrono::seconds waited);

/// Looks the server up, and connects to the first of its addresses that answers. Throws
/// ConnectionLost.
asio::awaitable<asio::ip::tcp::socket> dial(net::Address server, std::chrono::seconds patience);

/// Its second half. An address that keeps silent does not hold up the others.
asio::awaitable<asio::ip::tcp::socket> connect_to_first(
    std::vector<asio::ip::tcp::endpoint> endpoints, net::Address server,
    std::chrono::seconds patience);

/// Cancels what a socket or pipe is waiting for at that time, unless the timer is dropped first.
template <typename Stream>
[[nodiscard]] asio::steady_timer cancel_at(const std::shared_ptr<Stream>& stream,
                                           Clock::time_point time) {
  asio::steady_timer timer(stream->get_executor(), time);
  timer.async_wait([weak = std::weak_ptr(stream)](asio::error_code dropped) {
    if (const auto alive = weak.lock(); alive && !dropped) alive->cancel();
  });
  return timer;
}

}  // namespace ttt::client
