// What `ttt host` and the server that it starts tell each other. Both come from one build, so this
// is no part of the public protocol.
//
// The server writes notices on its standard output, one to a line: first Started, and Failed if
// it has to stop. It answers each line of its standard input with Others. That line is the token of
// the host's own seat, or is empty. The server stops when its standard input ends.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/protocol/writer.hpp"

namespace ttt::protocol::hosted {

/// The option that makes ttt-server behave so.
inline constexpr std::string_view option = "--hosted";

struct Started {
  static constexpr std::string_view type = "started";
  std::string own_address;  ///< Where this machine reaches the server, without the port.
  std::uint16_t port = 0;
  std::vector<std::string> addresses;  ///< Where friends reach it, the likeliest first.
  bool serves_page = true;
  std::vector<std::string> warnings;  ///< Sentences for the host, such as that discovery is off.
  bool operator==(const Started&) const = default;
};

void fields(auto& field, Is<Started> auto& started) {
  field("own_address", started.own_address);
  field("port", started.port);
  field("addresses", started.addresses);
  field("serves_page", started.serves_page);
  field("warnings", started.warnings);
}

/// Who would be cut off if the server stopped now, leaving out the host's own room.
struct Others {
  static constexpr std::string_view type = "others";
  int playing = 0;  ///< Open matches with somebody in them.
  int waiting = 0;  ///< People who wait for an opponent, in a room or at a party.
  bool operator==(const Others&) const = default;
};

void fields(auto& field, Is<Others> auto& others) {
  field("playing", others.playing);
  field("waiting", others.waiting);
}

struct Failed {
  static constexpr std::string_view type = "failed";
  std::string reason;
  bool operator==(const Failed&) const = default;
};

void fields(auto& field, Is<Failed> auto& failed) { field("reason", failed.reason); }

using Notice = std::variant<Started, Others, Failed>;

}  // namespace ttt::protocol::hosted
