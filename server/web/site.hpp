// What the server's port offers a browser: the page's files, and a WebSocket or polls to play over.
// Two guards keep other web sites from using a visitor's browser against this server.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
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

/// The page's files, below page/, and those that only a class's pages load.
EmbeddedFiles site_files();

/// What the server knows of the connection on which a request comes.
struct Visitor {
  std::string address;
  bool may_keep_alive = false;
  /// Answers a request to play over plain HTTP.
  std::function<Answer(const HttpRequest&, const Url&)> poll;
};

/// A request below /c/CLASS that has passed the site's guards.
struct ClassRequest {
  const HttpRequest& http;
  Url url;                            ///< Its path is what follows /c/CLASS.
  std::function<std::string()> link;  ///< By which others reach the class.
};

/// A class, as the site knows it.
struct ClassRoutes {
  std::string id;  ///< The secret in its link.
  std::function<Answer(const ClassRequest&)> answer;
};

/// For a class's requests, whose answers and refusals are JSON.
HttpResponse json_response(std::string_view json, http_status status = HTTP_STATUS_OK);
HttpResponse json_refusal(http_status status, std::string_view code, std::string_view message,
                          std::string_view headers = "");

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

  /// Whether it may mean something only on this machine. No name that was allowed does.
  bool is_local(const std::string& host) const;

 private:
  std::set<std::string> names_{"localhost"};
  std::string machine_name_;
};

/// Answers HTTP requests: with a file, a QR code, a way to play, what a class says, or a refusal.
class Site {
 public:
  /// Throws std::invalid_argument if an allowed host is not a host's name.
  explicit Site(const Options& options, EmbeddedFiles files = site_files());

  /// Until this is called there is no class, and none of its files.
  void open_class(ClassRoutes routes) { class_ = std::move(routes); }

  bool has_class() const { return class_.has_value(); }

  Answer answer(const HttpRequest& request, const Visitor& visitor) const;

 private:
  Answer answer_for_class(const HttpRequest& request, Url url, std::string_view host,
                          const Visitor& visitor) const;
  const EmbeddedFile* find_file(std::string_view path) const;
  HttpResponse send_path(const HttpRequest& request, std::string_view path,
                         std::string_view host) const;
  HttpResponse send_qr_code(const HttpRequest& request, std::string_view path,
                            const Visitor& visitor) const;
  std::string link_to(const HttpRequest& request, std::string_view path,
                      const Visitor& visitor) const;

  bool enabled_;
  KnownHosts known_hosts_;
  EmbeddedFiles files_;
  std::function<std::string()> lan_address_;
  std::optional<ClassRoutes> class_;
};

}  // namespace ttt::web
