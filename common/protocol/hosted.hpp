// What `ttt host` and the server that it starts tell each other. Both come from one build, so this
// is no part of the public protocol.
//
// The server writes reports on its standard output, one to a line: first Started, and Failed if
// it has to stop. It answers each line of its standard input with Others. That line is the token of
// the host's own seat, or is empty. The server stops when its standard input ends.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ttt::protocol::hosted {

/// The option that makes ttt-server behave so.
inline constexpr std::string_view option = "--hosted";

struct Started {
  std::string own_address;  ///< Where this machine reaches the server, without the port.
  std::uint16_t port = 0;
  std::vector<std::string> addresses;  ///< Where friends reach it, the likeliest first.
  bool serves_page = true;
  std::vector<std::string> warnings;  ///< Sentences for the host, such as that discovery is off.
  bool operator==(const Started&) const = default;
};

/// Who would be cut off if the server stopped now, leaving out the host's own room.
struct Others {
  int playing = 0;  ///< Open matches with somebody in them.
  int waiting = 0;  ///< People who wait for an opponent.
  bool operator==(const Others&) const = default;
};

struct Failed {
  std::string reason;
  bool operator==(const Failed&) const = default;
};

using Report = std::variant<Started, Others, Failed>;

/// One line, with its newline.
std::string encode(const Report& report);

/// Throws std::runtime_error for a line that is no report.
Report decode(std::string_view line);

}  // namespace ttt::protocol::hosted
