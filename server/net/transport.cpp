#include "server/net/transport.hpp"

#include <utility>

#include "common/game/typing.hpp"

namespace ttt::server {

std::optional<Transport::Message> Transport::receive() {
  while (!stream_->is_stalled()) {
    if (stream_->has_ended()) {
      settle_on(Speaks::lines);
      lines_.finish();
    }
    while (auto message = next_message()) {
      if (message->too_long || !trim(message->text).empty()) return message;
    }
    const std::string_view bytes = is_finished() ? "" : stream_->read();
    if (bytes.empty()) break;
    feed(bytes);
  }
  return std::nullopt;
}

void Transport::send(std::string_view lines) {
  settle_on(Speaks::lines);  // For a client that has to be told something before it has spoken.
  if (speaks_ == Speaks::lines) {
    stream_->write(lines);
  } else if (speaks_ == Speaks::websocket) {
    websocket_->send(lines);
    send_frames();
  }
}

void Transport::close() {
  if (speaks_ == Speaks::websocket) {
    websocket_->close();
    send_frames();
  }
  stream_->close();
}

void Transport::feed(std::string_view bytes) {
  switch (speaks_) {
    case Speaks::unknown: read_first_bytes(bytes); break;
    case Speaks::lines: lines_.feed(bytes); break;
    case Speaks::http: read_head(bytes); break;
    case Speaks::websocket:
      websocket_->feed(bytes);
      send_frames();
      break;
  }
}

void Transport::read_first_bytes(std::string_view bytes) {
  const bool was_blank = trim(first_bytes_).empty();
  first_bytes_ += bytes;
  if (const std::optional<bool> is_http = web::is_http(first_bytes_)) {
    settle_on(*is_http ? Speaks::http : Speaks::lines);
  } else if (was_blank && !trim(first_bytes_).empty()) {
    stream_->set_time_limit(web::time_to_send_head);
  }
}

/// Does nothing once it is known what the client speaks.
void Transport::settle_on(Speaks speaks) {
  if (speaks_ != Speaks::unknown) return;
  speaks_ = speaks;
  if (speaks == Speaks::http) head_ = std::make_unique<web::HeadReader>();
  stream_->set_time_limit(head_ ? std::optional(web::time_to_send_head) : std::nullopt);
  feed(std::exchange(first_bytes_, {}));
}

void Transport::read_head(std::string_view bytes) {
  const std::optional<web::HttpRequest> request = head_->read(bytes);
  if (!request) return;
  head_.reset();
  stream_->set_time_limit(std::nullopt);
  const web::HttpResponse response = site_->answer(*request);
  stream_->write(response.head() + (request->method == HTTP_HEAD ? "" : response.body));
  if (response.status != HTTP_STATUS_SWITCHING_PROTOCOLS) return;
  speaks_ = Speaks::websocket;
  websocket_ = std::make_unique<web::WebSocket>();
  feed(bytes);
}

std::optional<Transport::Message> Transport::next_message() {
  if (speaks_ != Speaks::websocket) return lines_.next();
  auto text = websocket_->next();
  return text ? std::optional(Message{.text = std::move(*text)}) : std::nullopt;
}

/// Whether the conversation is over, though the stream is not.
bool Transport::is_finished() const {
  return speaks_ == Speaks::websocket ? websocket_->has_ended() : speaks_ == Speaks::http && !head_;
}

void Transport::send_frames() {
  if (const std::string frames = websocket_->take_output(); !frames.empty()) stream_->write(frames);
}

}  // namespace ttt::server
