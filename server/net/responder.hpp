#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <array>
#include <chrono>
#include <vector>

#include "common/net/lan.hpp"

namespace ttt::server {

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
