#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/system/os.hpp"
#include "server/net/connection.hpp"

namespace ttt::server {

/// Accepts connections, and goes on doing so whatever goes wrong with one of them.
class Listener {
 public:
  using Handler = std::function<void(Connection::Socket, const std::string& address)>;

  /// With no address it listens on every one, IPv4 and IPv6. Throws, saying why, if it cannot.
  Listener(asio::io_context& io, const std::optional<std::string>& address, std::uint16_t port);

  asio::ip::tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }
  void start(Handler handler);

 private:
  void listen(const asio::ip::tcp::endpoint& endpoint);
  void await_client();
  void accept_clients();
  bool turn_away();
  void warn(const asio::error_code& error);

  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor_;
  Descriptor spare_;  ///< Given up for a moment, to answer a client when there is no other.
  asio::steady_timer retry_timer_;
  asio::steady_timer::time_point next_warning_;
  Handler handler_;
};

}  // namespace ttt::server
