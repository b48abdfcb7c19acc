// The ways in: accepting connections, and answering searches of the LAN.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/steady_timer.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/net/lan.hpp"
#include "common/system/os.hpp"
#include "server/net/event_loop.hpp"

namespace ttt::server {

/// Accepts connections, and goes on doing so whatever goes wrong with one of them.
class Listener {
 public:
  using Handler = std::function<void(Socket::Tcp, const std::string& address)>;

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

/// Answers clients that look for servers on the LAN. It never speaks first, and never to the
/// internet: a sender must have a private address, or be on a subnet of this machine.
class Responder {
 public:
  /// `bound` is the address that the server listens on. Throws, saying why, if it cannot answer.
  Responder(asio::io_context& io, const asio::ip::address& bound, net::ServerAnswer answer);

 private:
  void receive();
  void answer(std::string_view query);
  bool is_on_lan(const asio::ip::address_v4& sender);

  asio::ip::udp::socket queries_;
  asio::ip::udp::socket answers_;
  net::ServerAnswer answer_;
  asio::ip::udp::endpoint sender_;
  std::array<char, net::discovery_datagram_bytes> inbox_{};
  std::vector<net::Interface> interfaces_;
  std::chrono::steady_clock::time_point interfaces_expire_;
};

}  // namespace ttt::server
