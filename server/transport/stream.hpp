#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace ttt::server {

/// The bytes to and from one client, with a bound on each direction. No method blocks.
///
/// Its reader is woken when `read` has more after giving nothing, when a stall is over, and when
/// the stream ends.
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

  /// Hangs up once everything is sent, even if its owner lets go. The reader is not woken again.
  virtual void close() = 0;
};

}  // namespace ttt::server
