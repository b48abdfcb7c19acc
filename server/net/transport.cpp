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
    send_response();
    if (exchange_ && exchange_->is_over() && exchange_->keeps_alive()) {
      begin_exchange();
      continue;
    }
    const std::string_view bytes = wants_input() ? stream_->read() : "";
    if (bytes.empty()) break;
    feed(bytes);
  }
  return std::nullopt;
}

bool Transport::has_ended() const {
  if (speaks_ != Speaks::http) return stream_->has_ended() || (websocket_ && !wants_input());
  // A client that has sent its whole request may close its side, and wait for the response.
  const bool is_broken = stream_->has_ended() && stream_->is_stalled();
  const bool is_done = exchange_->is_over() && !exchange_->keeps_alive();
  return is_done || (wants_input() ? stream_->has_ended() : is_broken);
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
    case Speaks::http: read_request(bytes); break;
    case Speaks::websocket:
      websocket_->feed(bytes);
      send_frames();
      break;
  }
}

void Transport::read_first_bytes(std::string_view bytes) {
  const bool was_blank = trim(unparsed_).empty();
  unparsed_ += bytes;
  if (const std::optional<bool> is_http = web::is_http(unparsed_)) {
    settle_on(*is_http ? Speaks::http : Speaks::lines);
  } else if (was_blank && !trim(unparsed_).empty()) {
    stream_->set_time_limit(web::time_to_send_head);
  }
}

/// Does nothing once it is known what the client speaks.
void Transport::settle_on(Speaks speaks) {
  if (speaks_ != Speaks::unknown) return;
  speaks_ = speaks;
  if (speaks == Speaks::http) {
    begin_exchange();
    return;
  }
  stream_->set_time_limit(std::nullopt);
  feed(std::exchange(unparsed_, {}));
}

/// A connection that is kept alive has as long to send its next request as it had for its first.
void Transport::begin_exchange() {
  exchange_ = std::make_shared<web::Exchange>(*site_, describe_visitor_(), stream_->wake);
  stream_->set_time_limit(web::time_to_send_head);
  read_request(std::exchange(unparsed_, {}));
}

void Transport::read_request(std::string_view bytes) {
  const bool had_head = exchange_->has_head();
  exchange_->feed(bytes);
  if (!had_head && exchange_->has_head()) {
    stream_->set_time_limit(web::time_to_finish);
    if (exchange_->brings_upload()) stream_->expect_bulk();
  }
  send_response();
  if (!exchange_->opens_websocket()) {
    unparsed_ = bytes;
    return;
  }
  exchange_.reset();
  stream_->set_time_limit(std::nullopt);
  speaks_ = Speaks::websocket;
  websocket_ = std::make_unique<web::WebSocket>();
  feed(bytes);
}

/// As much as the client is ready for. The end of a stall wakes the reader for the rest.
void Transport::send_response() {
  while (exchange_ && !stream_->is_stalled()) {
    const std::string piece = exchange_->take_output();
    if (piece.empty()) return;
    stream_->write(piece);
  }
}

std::optional<Transport::Message> Transport::next_message() {
  if (speaks_ != Speaks::websocket) return lines_.next();
  auto text = websocket_->next();
  return text ? std::optional(Message{.text = std::move(*text)}) : std::nullopt;
}

bool Transport::wants_input() const {
  if (speaks_ == Speaks::http) return exchange_->wants_input();
  return speaks_ != Speaks::websocket || !websocket_->has_ended();
}

void Transport::send_frames() {
  if (const std::string frames = websocket_->take_output(); !frames.empty()) stream_->write(frames);
}

}  // namespace ttt::server
