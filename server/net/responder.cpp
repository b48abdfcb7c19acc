#include "server/net/responder.hpp"

#include <stdexcept>

namespace ttt::server {
namespace {

using asio::ip::udp;

/// Where queries for a server at this address arrive. Listening on one subnet's broadcast address
/// lets the kernel keep out the queries of every other.
asio::ip::address_v4 query_address(const asio::ip::address& bound) {
  if (bound.is_unspecified()) return asio::ip::address_v4::any();
  for (const net::Interface& interface : net::local_interfaces()) {
    if (interface.address == bound && interface.broadcast) return *interface.broadcast;
  }
  throw std::runtime_error("the address has no IPv4 broadcast");
}

}  // namespace

Responder::Responder(asio::io_context& io, const asio::ip::address& bound, net::ServerAnswer answer)
    : queries_(io, udp::v4()), answers_(io, udp::v4()), answer_(std::move(answer)) {
  queries_.set_option(udp::socket::reuse_address(true));  // Each server here hears a broadcast.
  queries_.bind({query_address(bound), net::discovery_port});
  // A client connects to the address that an answer came from.
  if (!bound.is_unspecified()) answers_.bind({bound, 0});
  answers_.non_blocking(true);
  receive();
}

void Responder::receive() {
  queries_.async_receive_from(asio::buffer(inbox_), sender_,
                              [this](asio::error_code error, std::size_t size) {
                                if (error == asio::error::operation_aborted) return;
                                if (!error) answer({inbox_.data(), size});
                                receive();
                              });
}

void Responder::answer(std::string_view query) {
  if (!is_on_lan(sender_.address().to_v4())) return;
  if (const auto datagram = net::answer_discovery(query, answer_)) {
    asio::error_code lost;  // The client asks more than once.
    answers_.send_to(asio::buffer(*datagram), sender_, 0, lost);
  }
}

bool Responder::is_on_lan(const asio::ip::address_v4& sender) {
  if (net::is_private(sender)) return true;
  // A laptop changes networks, but listing them for every datagram would let a flood slow the loop.
  if (const auto now = std::chrono::steady_clock::now(); now >= interfaces_expire_) {
    interfaces_ = net::local_interfaces();
    interfaces_expire_ = now + std::chrono::milliseconds(500);
  }
  return net::is_neighbour(sender, interfaces_);
}

}  // namespace ttt::server
