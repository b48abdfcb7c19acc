// What the server's port offers a browser: the page's files, and a WebSocket to play over.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/embed.hpp"
#include "server/web/guards.hpp"
#include "server/web/http.hpp"

namespace ttt::web {

struct Options {
  std::vector<std::string> allowed_hosts;
  bool enabled = true;
  /// "HOST:PORT" at which other machines reach the server just now, or "" if they cannot.
  std::function<std::string()> lan_address = [] { return std::string(); };
};

/// The files of client/page.
EmbeddedFiles page_files();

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
