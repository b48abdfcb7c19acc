#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

#include <functional>
#include <memory>

#include "common/net/address.hpp"

namespace ttt::client {

/// Finds a host's addresses. Unlike Asio's resolver it can be abandoned at once, by destroying it,
/// even while a name server keeps silent.
class Lookup {
 public:
  using Endpoints = asio::ip::tcp::resolver::results_type;

  /// The handler is posted to `io`, with no endpoints if the name is unknown.
  Lookup(asio::io_context& io, net::Address address, std::function<void(const Endpoints&)> handler);
  ~Lookup();
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace ttt::client
