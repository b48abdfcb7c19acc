#pragma once

#include <memory>

#include "server/transport/stream.hpp"
#include "server/transport/transport.hpp"

namespace ttt::server {

/// One message to a line. Blank lines are skipped.
class LineTransport final : public Transport {
 public:
  /// `first_bytes` have been read from the stream already.
  LineTransport(std::shared_ptr<Stream> stream, std::string_view first_bytes);

  std::optional<Message> receive() override;
  bool has_ended() const override { return stream_->has_ended(); }
  void send(std::string_view lines) override { stream_->write(lines); }
  void close() override { stream_->close(); }

 private:
  std::shared_ptr<Stream> stream_;
  protocol::LineFramer lines_;
};

}  // namespace ttt::server
