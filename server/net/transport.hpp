// From one client's bytes to its messages, and back.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "server/web/site.hpp"
#include "server/web/websocket.hpp"

namespace ttt::server {

/// The bytes to and from one client, with a bound on each direction. No method blocks. It is a
/// Socket, except in tests.
class Stream {
 public:
  virtual ~Stream() = default;

  /// The next few bytes, which last until the next call. Empty if there are none for now.
  virtual std::string_view read() = 0;

  /// Whether the client's requests must wait, even those already read: it is behind with reading
  /// its answers, or the connection is broken.
  virtual bool is_stalled() const = 0;

  /// Whether the connection is broken, or the client has finished sending and all is read.
  virtual bool has_ended() const = 0;

  /// Sends the bytes. If the client is too far behind, the connection breaks instead.
  virtual void write(std::string_view bytes) = 0;

  /// Breaks the connection after this long, or never. Each call replaces the last.
  virtual void set_time_limit(std::optional<std::chrono::seconds> limit) = 0;

  /// Hangs up once everything is sent, even if its owner lets go. It does not call `wake` again.
  virtual void close() = 0;

  /// The reader sets this. It is called when `read` has more after giving nothing, when a stall is
  /// over, and when the stream ends.
  std::function<void()> wake;
};

/// The messages on a stream. Its first bytes show whether they are lines, or come from a browser:
/// that sends one HTTP request, and then perhaps WebSocket frames. Nothing in a request from a web
/// page is ever taken for a line.
class Transport {
 public:
  using Message = protocol::LineFramer::Line;

  Transport(std::shared_ptr<Stream> stream, const web::Site& site)
      : stream_(std::move(stream)), site_(&site) {}

  /// The next message that is not blank, or nothing if there is none yet or the stream is stalled.
  std::optional<Message> receive();

  /// Whether no more will come. Ask only after `receive` has given nothing.
  bool has_ended() const { return stream_->has_ended() || is_finished(); }

  /// Sends one or more messages, each ended by a newline.
  void send(std::string_view lines);

  /// Hangs up once everything is sent. It is the last call.
  void close();

 private:
  enum class Speaks : std::uint8_t { unknown, lines, http, websocket };

  void feed(std::string_view bytes);
  void read_first_bytes(std::string_view bytes);
  void settle_on(Speaks speaks);
  void read_head(std::string_view bytes);
  std::optional<Message> next_message();
  bool is_finished() const;
  void send_frames();

  std::shared_ptr<Stream> stream_;
  const web::Site* site_;
  Speaks speaks_ = Speaks::unknown;
  std::string first_bytes_;
  protocol::LineFramer lines_{protocol::max_request_bytes};
  std::unique_ptr<web::HeadReader> head_;  ///< Until the request is answered.
  std::unique_ptr<web::WebSocket> websocket_;
};

}  // namespace ttt::server
