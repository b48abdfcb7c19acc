#include "server/net/listener.hpp"

#include <asio/ip/v6_only.hpp>
#include <fcntl.h>
#include <spdlog/spdlog.h>

#include <stdexcept>

#include "common/net/lan.hpp"
#include "common/protocol/codec.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;

constexpr int clients_per_turn = 64;

Descriptor spare_descriptor() { return Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)); }

bool has_ipv6(asio::io_context& io) try {
  const tcp::socket probe(io, tcp::v6());
  return true;
} catch (const asio::system_error&) {
  return false;
}

std::string explain(const asio::error_code& error, const tcp::endpoint& endpoint) {
  if (error == asio::error::address_in_use) {
    return fmt::format(
        "Port {} is already in use, perhaps by another ttt server. Stop that program, or choose "
        "another port with --port.",
        endpoint.port());
  }
  if (error == asio::error::access_denied) {
    return fmt::format("Port {} needs more privileges. Choose one above 1023 with --port.",
                       endpoint.port());
  }
  return fmt::format("Cannot listen on {} ({}). Give --bind an address of this machine.",
                     endpoint.address().to_string(), error.message());
}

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

Listener::Listener(asio::io_context& io, const std::optional<std::string>& address,
                   std::uint16_t port)
    : acceptor_(io), retry_timer_(io) {
  const tcp::endpoint endpoint = address
                                     ? tcp::endpoint(asio::ip::make_address(*address), port)
                                     : tcp::endpoint(has_ipv6(io) ? tcp::v6() : tcp::v4(), port);
  try {
    listen(endpoint);
  } catch (const asio::system_error& error) {
    throw std::runtime_error(explain(error.code(), endpoint));
  }
}

void Listener::listen(const tcp::endpoint& endpoint) {
  acceptor_.open(endpoint.protocol());
  acceptor_.set_option(tcp::acceptor::reuse_address(true));  // Or a restart must wait a minute.
  if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
  acceptor_.bind(endpoint);
  acceptor_.listen();
}

void Listener::start(Handler handler) {
  handler_ = std::move(handler);
  spare_ = spare_descriptor();
  acceptor_.non_blocking(true);
  await_client();
}

void Listener::await_client() {
  acceptor_.async_wait(tcp::acceptor::wait_read, [this](asio::error_code cancelled) {
    if (!cancelled) accept_clients();
  });
}

void Listener::accept_clients() {
  for (int accepted = 0; accepted < clients_per_turn; ++accepted) {
    tcp::endpoint peer;
    asio::error_code error;
    Socket::Tcp socket = acceptor_.accept(peer, error);
    if (error == asio::error::would_block || error == asio::error::connection_aborted) break;
    if (!error) {
      handler_(std::move(socket), net::unmapped(peer.address()).to_string());
      continue;
    }
    warn(error);
    if (turn_away()) continue;
    retry_timer_.expires_after(std::chrono::milliseconds(100));  // Trying at once would spin.
    retry_timer_.async_wait([this](asio::error_code cancelled) {
      if (!cancelled) await_client();
    });
    return;
  }
  await_client();
}

/// Tells the next client that the server is full, when there is no descriptor to serve it with.
bool Listener::turn_away() {
  spare_ = {};
  Descriptor client(::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_NONBLOCK));
  const bool was_accepted = client.is_open();
  if (was_accepted) {
    const std::string line = protocol::encode_response(
        Refusal(code::server_full, "The server is full; try again later."));
    ::send(client.get(), line.data(), line.size(), MSG_NOSIGNAL);
    read_some(client.get());  // Closing with input unread would reset the connection.
    client = {};
  }
  spare_ = spare_descriptor();
  return was_accepted;
}

void Listener::warn(const asio::error_code& error) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_warning_) return;
  spdlog::warn("cannot accept connections for now: {}", error.message());
  next_warning_ = now + std::chrono::minutes(1);
}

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
