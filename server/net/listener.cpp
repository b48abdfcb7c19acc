#include "server/net/listener.hpp"

#include <asio/ip/v6_only.hpp>
#include <spdlog/spdlog.h>

#include <stdexcept>

#include "common/net/interfaces.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;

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
  accept();
}

void Listener::accept() {
  acceptor_.async_accept(peer_, [this](asio::error_code error, Connection::Socket socket) {
    if (error == asio::error::operation_aborted) return;
    if (error) {
      retry_later(error);
      return;
    }
    handler_(std::move(socket), net::unmapped(peer_.address()).to_string());
    accept();
  });
}

/// The likely cause, running out of descriptors, would make an immediate retry spin.
void Listener::retry_later(const asio::error_code& error) {
  if (const auto now = std::chrono::steady_clock::now(); now >= next_warning_) {
    spdlog::warn("cannot accept connections for now: {}", error.message());
    next_warning_ = now + std::chrono::minutes(1);
  }
  retry_timer_.expires_after(std::chrono::milliseconds(100));
  retry_timer_.async_wait([this](asio::error_code cancelled) {
    if (!cancelled) accept();
  });
}

}  // namespace ttt::server
