#include "server/net/any_transport.hpp"

#include <utility>

#include "common/game/typing.hpp"
#include "server/net/line_transport.hpp"

namespace ttt::server {

std::optional<Transport::Message> AnyTransport::receive() {
  if (!chosen_) read_first_bytes();
  return chosen_ ? chosen_->receive() : std::nullopt;
}

void AnyTransport::read_first_bytes() {
  for (std::string_view bytes; !chosen_ && !(bytes = stream_->read()).empty();) {
    const bool was_blank = trim(first_bytes_).empty();
    first_bytes_ += bytes;
    if (const std::optional<bool> is_http = web::is_http(first_bytes_)) {
      choose(*is_http);
    } else if (was_blank && !trim(first_bytes_).empty()) {
      stream_->set_time_limit(web::time_to_send_head);
    }
  }
  if (!chosen_ && stream_->has_ended()) choose(false);
}

void AnyTransport::choose(bool is_http) {
  const std::string bytes = std::exchange(first_bytes_, {});
  first_bytes_.shrink_to_fit();
  stream_->set_time_limit(std::nullopt);
  chosen_ = is_http ? site_.serve(stream_, bytes) : std::make_unique<LineTransport>(stream_, bytes);
}

/// A client that has to be told something before it has spoken is told in a line.
Transport& AnyTransport::chosen() {
  if (!chosen_) choose(false);
  return *chosen_;
}

}  // namespace ttt::server
