// The two checks that keep other web sites from using a visitor's browser against this server.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::web {

/// The host in "Games.Example", "games.example:443" or "https://games.example/", in lower case.
std::optional<std::string> host_name(std::string_view typed);

/// The names that a request may give as its Host.
///
/// A hostile site can point a name of its own at this server's address (DNS rebinding), and the
/// browser then takes the server for part of that site. Only the Host header shows it.
class KnownHosts {
 public:
  /// Throws std::invalid_argument if an allowed name is not a host's.
  KnownHosts(std::string_view machine_name, const std::vector<std::string>& allowed);

  /// Takes what `host_name` gives. Every IP address is known, since none can be rebound.
  bool contains(const std::string& host) const;

 private:
  std::set<std::string> names_{"localhost"};
};

/// Whether an Origin header names the host and port of this Host header.
bool is_same_origin(std::string_view origin, std::string_view host);

}  // namespace ttt::web
