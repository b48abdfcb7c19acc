#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/net/lookup.hpp"
#include "common/net/address.hpp"
#include "common/net/connection.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// One connection to a server, from dialling to its loss: it says hello and keeps a heartbeat.
class Link : public std::enable_shared_from_this<Link> {
 public:
  struct Handlers {
    std::function<void(const protocol::Response&)> on_response;  ///< The first is the Welcome.
    std::function<void(const std::string& why)> on_lost;         ///< Once, in words for the player.
  };

  Link(asio::io_context& io, net::Address address, Handlers handlers);

  void open(const std::string& name);
  void send(const protocol::Request& request);

  /// No handler is called after this.
  void close();

 private:
  void connect(const Lookup::Endpoints& endpoints);
  void greet();
  void on_line(const net::Connection::Line& line);
  void expect_a_line_within(std::chrono::seconds patience);
  void ping_later();
  void lose(const std::string& why);

  asio::io_context& io_;
  net::Address address_;
  Handlers handlers_;
  std::string name_;
  std::optional<Lookup> lookup_;
  net::Connection::Socket socket_;
  std::shared_ptr<net::Connection> connection_;
  asio::steady_timer silence_timer_;
  asio::steady_timer ping_timer_;
  bool welcomed_ = false;
  bool closed_ = false;
};

}  // namespace ttt::client
