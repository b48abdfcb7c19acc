#include "server/web/exchange.hpp"

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"

namespace ttt::web {

void Exchange::feed(std::string_view& bytes) {
  if (stage_ == Stage::head) {
    if (const auto request = reader_.read_head(bytes)) take_head(*request);
  }
  if (stage_ == Stage::body) take_body(reader_.read_body(bytes));
}

std::string Exchange::take_output() {
  const std::string_view piece = unsent_.substr(0, protocol::unsent_bytes_to_pause);
  unsent_.remove_prefix(piece.size());
  return std::exchange(output_, {}).append(piece);
}

void Exchange::take_head(const HttpRequest& request) {
  has_body_ = request.has_body;
  keeps_alive_ = visitor_.may_keep_alive && request.allows_keep_alive &&
                 request.fault == HTTP_STATUS_OK && !request.asks_to_upgrade;
  wants_head_alone_ = request.method == HTTP_HEAD;
  Answer answer = site_.answer(request, visitor_);
  if (auto* response = std::get_if<HttpResponse>(&answer)) {
    respond(std::move(*response));
    return;
  }
  deferred_ = std::get<Deferred>(std::move(answer));
  if (!has_body_ || !deferred_.take_body) {
    await_reply();
    return;
  }
  stage_ = Stage::body;
  if (lowercase(trim(request.expect.value_or(""))) == "100-continue" && !request.is_http_1_0) {
    output_ = "HTTP/1.1 100 Continue\r\n\r\n";
  }
}

void Exchange::take_body(const RequestReader::BodyPiece& piece) {
  if (piece.fault != HTTP_STATUS_OK) {
    respond(text_refusal(piece.fault, "The chunks of this request's body cannot be read."));
  } else if (auto refusal = deferred_.take_body(piece.bytes)) {
    respond(std::move(*refusal));
  } else if (piece.is_last) {
    await_reply();
  }
}

void Exchange::await_reply() {
  stage_ = Stage::waiting;
  std::exchange(deferred_, {}).respond([weak = weak_from_this()](HttpResponse response) {
    const auto self = weak.lock();
    if (!self) return;
    self->respond(std::move(response));
    if (self->wake_) self->wake_();
  });
}

void Exchange::respond(HttpResponse response) {
  stage_ = Stage::responding;
  deferred_ = {};
  response_ = std::move(response);
  // What is left of a body must never be read as the next request.
  if (has_body_ && !reader_.has_read_all()) keeps_alive_ = false;
  output_ += response_.head(keeps_alive_);
  if (!wants_head_alone_) unsent_ = response_.content();
}

}  // namespace ttt::web
