// What the server's port offers a browser: the page's files, and a WebSocket to play over.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/embed.hpp"
#include "server/transport/stream.hpp"
#include "server/transport/transport.hpp"
#include "server/web/guards.hpp"

namespace ttt::web {

inline constexpr std::chrono::seconds time_to_send_head{10};

struct HttpRequest;
struct HttpResponse;

struct Options {
  std::vector<std::string> allowed_hosts;
  bool enabled = true;
};

/// The files of client/page.
EmbeddedFiles page_files();

/// Whether a connection that starts with these bytes is a browser's, or nothing if it is too early
/// to tell. Once they are longer than a protocol line may be, there is always an answer.
std::optional<bool> is_http(std::string_view first_bytes);

class Site {
 public:
  /// Throws std::invalid_argument if an allowed host is not a host's name.
  explicit Site(const Options& options, EmbeddedFiles files = page_files());

  /// Answers one request. The transport then ends, unless the request opened a WebSocket. It must
  /// not outlive the site.
  std::unique_ptr<server::Transport> serve(std::shared_ptr<server::Stream> stream,
                                           std::string_view first_bytes) const;

 private:
  class Visit;

  HttpResponse answer(const HttpRequest& request) const;
  HttpResponse send_file(std::string_view path, std::string_view host) const;

  bool enabled_;
  KnownHosts known_hosts_;
  EmbeddedFiles files_;
};

}  // namespace ttt::web
