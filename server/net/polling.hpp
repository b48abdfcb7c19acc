// Playing over plain HTTP, for a browser that cannot open a WebSocket. docs/protocol.md has the
// requests.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/core/effects.hpp"
#include "server/net/transport.hpp"

namespace ttt::server {

/// Joins a client's requests into one Stream of lines: a POST brings some, and a GET waits for
/// some. Each says how far the client has come, so any of them can be sent again.
class Polling {
 public:
  static constexpr std::chrono::seconds time_to_hold{15};       ///< A GET that has no lines.
  static constexpr std::chrono::seconds time_to_ask_again{15};  ///< Or the client has gone.

  /// Makes a new stream a connection like any other, from that address.
  using Attach = std::function<void(const std::shared_ptr<Stream>&, const std::string& address)>;

  Polling(Attach attach, TokenSource new_token)
      : attach_(std::move(attach)), new_token_(std::move(new_token)) {}

  /// For a request to /poll, or below it, that has passed the site's guards.
  web::Answer answer(const web::HttpRequest& request, const web::Url& url,
                     const std::string& address);

  /// Call it before the turn's requests, since it also tells the time.
  void tick(Time now);
  std::optional<Time> next_deadline() const { return deadlines_.next(); }

 private:
  class PolledStream;

  web::HttpResponse open(const std::string& address);
  void note_closed(const std::string& id);
  void drop(const std::string& id);

  Attach attach_;
  TokenSource new_token_;
  Time now_;
  std::map<std::string, std::shared_ptr<PolledStream>> streams_;  ///< By their secret ids.
  std::deque<std::string> closed_;  ///< The latest, whose last lines may not have been fetched.
  Deadlines<std::string> deadlines_;
};

}  // namespace ttt::server
