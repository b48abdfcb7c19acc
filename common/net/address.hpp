#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/protocol/limits.hpp"

namespace ttt::net {

/// Where a server is, as people type it.
struct Address {
  std::string host;
  std::uint16_t port = protocol::default_port;

  /// Reads HOST, HOST:PORT, IPV6 or [IPV6]:PORT. Throws std::invalid_argument, saying why.
  static Address parse(std::string_view typed);

  /// "host:7753" or "[::1]:7753"
  std::string with_port() const;

  /// The same, but without a port that need not be typed.
  std::string shortest() const;

  /// The server's page, "http://host:7753/", or the link by which a browser enters that room.
  std::string link(std::string_view room = {}) const;

  bool operator==(const Address&) const = default;
};

/// A server and perhaps a room, as people type or paste them.
struct Link {
  Address address;
  std::optional<std::string> room;

  /// Reads an address, or a link such as `Address::link` gives. Throws std::invalid_argument,
  /// saying why. The room is not checked: it may be any bytes.
  static Link parse(std::string_view typed);

  bool operator==(const Link&) const = default;
};

}  // namespace ttt::net
