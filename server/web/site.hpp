// What the server's port offers a browser: the page's files, and a WebSocket to play over.
// Two guards keep other web sites from using a visitor's browser against this server.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/embed.hpp"
#include "common/text/sentences.hpp"
#include "server/web/http.hpp"

namespace ttt::web {

/// Whether, and under which names, the page is served.
struct Options {
  std::vector<std::string> allowed_hosts;
  bool enabled = true;
  /// "HOST:PORT" at which other machines reach the server just now, or "" if they cannot.
  std::function<std::string()> lan_address = [] { return std::string(); };
};

/// The files of client/page.
EmbeddedFiles page_files();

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

/// Answers HTTP requests: with a file of the page, a QR code, a WebSocket, or a refusal.
class Site {
 public:
  /// Throws std::invalid_argument if an allowed host is not a host's name.
  explicit Site(const Options& options, EmbeddedFiles files = page_files());

  /// The connection then ends, unless the answer opens a WebSocket.
  HttpResponse answer(const HttpRequest& request) const;

 private:
  HttpResponse send_file(std::string_view path, std::string_view host) const;
  HttpResponse send_qr_code(const HttpRequest& request, std::string_view path) const;

  bool enabled_;
  KnownHosts known_hosts_;
  EmbeddedFiles files_;
  std::function<std::string()> lan_address_;
};

}  // namespace ttt::web
