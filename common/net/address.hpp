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

  /// Whether it leads every machine to itself, as localhost does.
  bool is_loopback() const;

  /// "host:7753" or "[::1]:7753"
  std::string with_port() const;

  /// The same, but without a port that need not be typed.
  std::string shortest() const;

  /// The server's page, "http://host:7753/", or the link by which a browser enters that room. It
  /// never makes the room.
  std::string link(std::string_view room = {}) const;
  std::string watch_link(std::string_view room) const;
  std::string party_link(std::string_view party) const;

  bool operator==(const Address&) const = default;
};

/// A percent sign without two hex digits after it stands for itself, as in a browser.
std::string percent_decoded(std::string_view text);

/// The link with a code that hands over a name, or a place in that party. It follows a `#`, so a
/// browser does not send it.
std::string with_code(std::string_view link, std::string_view code);

/// The code in such a link, or else the text itself, which is then taken for a code.
std::string code_in(std::string_view typed);

/// Of either version, without brackets.
bool is_ip_address(const std::string& host);

/// A sentence for whoever serves the page on this port, if browsers refuse to open it.
std::optional<std::string> port_warning(std::uint16_t port);

/// A server and perhaps a room or a party, as people type or paste them.
struct Link {
  /// What to do at the room. Only `open` makes one that is not there.
  enum class Purpose : std::uint8_t { open, join, watch };

  Address address;
  std::optional<std::string> room;
  Purpose purpose = Purpose::open;
  std::optional<std::string> party;
  std::optional<std::string> code;

  /// Reads an address, or a link such as `Address` gives, even with a sentence's punctuation around
  /// it. Throws std::invalid_argument, saying why.
  static Link parse(std::string_view typed);

  bool is_for_watching() const { return purpose == Purpose::watch; }
  bool operator==(const Link&) const = default;
};

}  // namespace ttt::net
