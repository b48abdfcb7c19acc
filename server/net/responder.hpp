#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <array>

#include "common/protocol/discovery.hpp"

namespace ttt::server {

/// Answers clients that look for servers on the LAN. It never speaks first.
class Responder {
 public:
  /// `bound` is the address that the server listens on. Throws, saying why, if it cannot answer.
  Responder(asio::io_context& io, const asio::ip::address& bound, protocol::ServerAnswer answer);

 private:
  void receive();
  void answer(std::string_view query);

  asio::ip::udp::socket queries_;
  asio::ip::udp::socket answers_;
  protocol::ServerAnswer answer_;
  asio::ip::udp::endpoint sender_;
  std::array<char, protocol::discovery_datagram_bytes> inbox_{};
};

}  // namespace ttt::server
