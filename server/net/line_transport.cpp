#include "server/net/line_transport.hpp"

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::server {

LineTransport::LineTransport(std::shared_ptr<Stream> stream, std::string_view first_bytes)
    : stream_(std::move(stream)), lines_(protocol::max_request_bytes) {
  lines_.feed(first_bytes);
}

std::optional<Transport::Message> LineTransport::receive() {
  if (stream_->is_stalled()) return std::nullopt;
  while (true) {
    if (stream_->has_ended()) lines_.finish();
    while (auto line = lines_.next()) {
      if (line->too_long || !trim(line->text).empty()) return line;
    }
    const std::string_view bytes = stream_->read();
    if (bytes.empty()) return std::nullopt;
    lines_.feed(bytes);
  }
}

}  // namespace ttt::server
