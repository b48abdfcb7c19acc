#include "client/net/link.hpp"

#include <asio/connect.hpp>
#include <fmt/core.h>

#include "common/protocol/codec.hpp"

namespace ttt::client {
namespace {

constexpr std::chrono::seconds time_to_connect{10};
constexpr std::chrono::seconds heartbeat{5};
constexpr std::chrono::seconds longest_silence{12};  // Two heartbeats, and time for an answer.

}  // namespace

Link::Link(asio::io_context& io, net::Address address, Handlers handlers)
    : io_(io),
      address_(std::move(address)),
      handlers_(std::move(handlers)),
      socket_(io),
      silence_timer_(io),
      ping_timer_(io) {}

void Link::open(const std::string& name) {
  name_ = name;
  expect_a_line_within(time_to_connect);
  lookup_.emplace(io_, address_, [this, self = shared_from_this()](const auto& endpoints) {
    if (endpoints.empty()) {
      lose(fmt::format("Cannot find a host named {}; check the spelling, or use its IP address.",
                       address_.host));
    } else if (!closed_) {
      connect(endpoints);
    }
  });
}

void Link::connect(const Lookup::Endpoints& endpoints) {
  asio::async_connect(
      socket_, endpoints, [this, self = shared_from_this()](asio::error_code error, const auto&) {
        if (error == asio::error::connection_refused) {
          lose(
              fmt::format("The connection to {} was refused; check that the server is running "
                          "there, on that port.",
                          address_.with_port()));
        } else if (error) {
          lose(fmt::format("Cannot reach {} ({}); check the address and your network.",
                           address_.with_port(), error.message()));
        } else if (!closed_) {
          greet();
        }
      });
}

void Link::greet() {
  // `close` silences these handlers. Each holds the link while it runs, because the link's owner
  // may let go of it from inside.
  net::Connection::Handlers handlers{
      .on_line = [this](const auto& line) { shared_from_this()->on_line(line); },
      .on_end =
          [this] {
            shared_from_this()->lose(
                fmt::format("The server at {} closed the connection; check that it is a ttt "
                            "server, and running.",
                            address_.with_port()));
          }};
  connection_ = std::make_shared<net::Connection>(
      std::move(socket_), protocol::unsent_bytes_to_close, std::move(handlers));
  connection_->start();
  send(protocol::Hello{
      .name = name_, .protocol = protocol::version, .heartbeat = heartbeat.count()});
  ping_later();
}

void Link::send(const protocol::Request& request) {
  if (!connection_) return;
  connection_->queue(protocol::encode_request(request));
  connection_->flush();
}

void Link::close() {
  closed_ = true;
  lookup_.reset();
  silence_timer_.cancel();
  ping_timer_.cancel();
  if (socket_.is_open()) socket_.close();
  if (connection_) std::exchange(connection_, nullptr)->abort();
}

void Link::on_line(const net::Connection::Line& line) {
  std::optional<protocol::Response> response;
  try {
    response = protocol::decode_response(line.text);
  } catch (const protocol::Malformed& error) {
    lose(fmt::format("What answers at {} is not a ttt server ({}); check the address and port.",
                     address_.with_port(), error.what()));
    return;
  }
  if (response && std::holds_alternative<protocol::Welcome>(*response)) welcomed_ = true;
  if (welcomed_) {
    expect_a_line_within(longest_silence);
    if (response && !std::holds_alternative<protocol::Pong>(*response)) {
      handlers_.on_response(*response);
    }
  } else if (const auto* refusal = response ? std::get_if<Refusal>(&*response) : nullptr) {
    lose(fmt::format("{} says: {}", address_.with_port(), refusal->text));
  }
}

void Link::expect_a_line_within(std::chrono::seconds patience) {
  silence_timer_.expires_after(patience);
  silence_timer_.async_wait(
      [this, self = shared_from_this(), patience](asio::error_code cancelled) {
        // A line may have come between the timer's expiry and this call.
        if (cancelled || silence_timer_.expiry() > std::chrono::steady_clock::now()) return;
        lose(
            fmt::format("No answer from {} in {} seconds; check the address, and that its firewall "
                        "lets the port through.",
                        address_.with_port(), patience.count()));
      });
}

void Link::ping_later() {
  ping_timer_.expires_after(heartbeat);
  ping_timer_.async_wait([this, self = shared_from_this()](asio::error_code cancelled) {
    if (cancelled || closed_) return;
    send(protocol::Ping{});
    ping_later();
  });
}

void Link::lose(const std::string& why) {
  if (closed_) return;
  close();
  handlers_.on_lost(why);
}

}  // namespace ttt::client
