// From one client's bytes to its messages, and back.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/net/address.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "server/web/exchange.hpp"
#include "server/web/websocket.hpp"

namespace ttt::server {

/// The bytes to and from one client, with a bound on each direction. No method blocks. It is a
/// Socket, or a browser's polls.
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

  /// The client is sending much more than a player does. Reads grow, and after `close` it gets
  /// longer to finish, since it may not look for an answer until it has.
  virtual void expect_bulk() {}

  /// The server's end of the connection, if the stream is one connection.
  virtual std::optional<net::Address> local_address() const { return std::nullopt; }

  /// Hangs up once everything is sent, even if its owner lets go. It does not call `wake` again.
  virtual void close() = 0;

  /// The reader sets this. It is called when `read` has more after giving nothing, when a stall is
  /// over, and when the stream ends.
  std::function<void()> wake;
};

/// The messages on a stream. Its first bytes show whether they are lines, or come from a browser:
/// that sends HTTP requests, and then perhaps WebSocket frames. Nothing in a request from a web
/// page is ever taken for a line.
class Transport {
 public:
  using Message = protocol::LineFramer::Line;

  /// Is called for each HTTP request.
  using DescribeVisitor = std::function<web::Visitor()>;

  Transport(
      std::shared_ptr<Stream> stream, const web::Site& site,
      DescribeVisitor describe_visitor = [] { return web::Visitor(); })
      : stream_(std::move(stream)), site_(&site), describe_visitor_(std::move(describe_visitor)) {}

  /// For a stream that has lines, whatever its first bytes look like.
  explicit Transport(std::shared_ptr<Stream> stream)
      : stream_(std::move(stream)), speaks_(Speaks::lines) {}

  /// The next message that is not blank, or nothing if there is none yet or the stream is stalled.
  std::optional<Message> receive();

  /// Whether no more will come. Ask only after `receive` has given nothing.
  bool has_ended() const;

  std::optional<net::Address> local_address() const { return stream_->local_address(); }

  /// Sends one or more messages, each ended by a newline.
  void send(std::string_view lines);

  /// Hangs up once everything is sent. It is the last call.
  void close();

 private:
  enum class Speaks : std::uint8_t { unknown, lines, http, websocket };

  void feed(std::string_view bytes);
  void read_first_bytes(std::string_view bytes);
  void settle_on(Speaks speaks);
  void begin_exchange();
  void read_request(std::string_view bytes);
  void send_response();
  std::optional<Message> next_message();
  bool wants_input() const;
  void send_frames();

  std::shared_ptr<Stream> stream_;
  const web::Site* site_ = nullptr;
  DescribeVisitor describe_visitor_;
  Speaks speaks_ = Speaks::unknown;
  std::string unparsed_;  ///< The first bytes, or those that follow the request in hand.
  protocol::LineFramer lines_{protocol::max_request_bytes};
  std::shared_ptr<web::Exchange> exchange_;
  std::unique_ptr<web::WebSocket> websocket_;
};

}  // namespace ttt::server
