#pragma once

#include <optional>
#include <string_view>

#include "common/protocol/framing.hpp"

namespace ttt::server {

/// Carries one client's messages, as lines or as WebSocket frames. It never blocks, and it calls
/// nobody: the switchboard asks it for messages when the Stream under it has news.
class Transport {
 public:
  using Message = protocol::LineFramer::Line;

  virtual ~Transport() = default;

  /// The next message, or nothing if there is none yet or the stream is stalled.
  virtual std::optional<Message> receive() = 0;

  /// Whether no more will come. It is asked only after `receive` has given nothing.
  virtual bool has_ended() const = 0;

  /// Sends one or more messages, each ended by a newline.
  virtual void send(std::string_view lines) = 0;

  /// Hangs up once everything is sent. It is the last call.
  virtual void close() = 0;
};

}  // namespace ttt::server
