#include "server/web/websocket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "common/protocol/limits.hpp"

namespace ttt::web {
namespace {

WebSocket& owner(void* user_data) { return *static_cast<WebSocket*>(user_data); }

std::string_view as_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

std::string big_endian(std::uint64_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

/// wslay's other errors mean that the socket is closing, which `has_ended` tells.
void check_memory(int result) {
  if (result == WSLAY_ERR_NOMEM) throw std::bad_alloc();
}

}  // namespace

const wslay_event_callbacks WebSocket::callbacks{
    .recv_callback = [](auto, std::uint8_t* buffer, std::size_t size, int,
                        void* self) { return owner(self).give_input(buffer, size); },
    .send_callback =
        [](auto, const std::uint8_t* bytes, std::size_t size, int, void* self) {
          owner(self).output_ += as_text(bytes, size);
          return static_cast<ssize_t>(size);
        },
    .on_frame_recv_start_callback = [](auto, const auto* frame,
                                       void* self) { owner(self).on_frame(*frame); },
    .on_frame_recv_chunk_callback =
        [](auto, const auto* part, void* self) {
          owner(self).on_payload(as_text(part->data, part->data_length));
        },
    .on_msg_recv_callback = [](auto, const auto*, void* self) { owner(self).on_message(); }};

WebSocket::WebSocket() : frames_(nullptr, &wslay_event_context_free) {
  wslay_event_context_ptr frames = nullptr;
  check_memory(wslay_event_context_server_init(&frames, &callbacks, this));
  frames_.reset(frames);
  // Messages are gathered here. wslay's own limit on their length would close the socket at once,
  // ahead of the answers to earlier messages, which wait for the database.
  wslay_event_config_set_no_buffering(frames, 1);
}

void WebSocket::feed(std::string_view bytes) {
  input_ = bytes;
  while (!input_.empty() && is_reading()) {
    const int result = wslay_event_recv(frames_.get());
    check_memory(result);
    if (result != 0) refuse(WSLAY_CODE_PROTOCOL_ERROR, "That frame is broken.");
  }
  if (is_reading()) check_memory(wslay_event_send(frames_.get()));  // Its answers to pings.
}

std::optional<std::string> WebSocket::next() {
  if (messages_.empty()) return std::nullopt;
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void WebSocket::send(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    write_frame(WSLAY_TEXT_FRAME, line);
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
}

void WebSocket::close() {
  if (close_frame_ || is_reading()) {
    const auto [code, reason] = close_frame_.value_or(CloseFrame{WSLAY_CODE_NORMAL_CLOSURE});
    write_frame(WSLAY_CONNECTION_CLOSE, big_endian(code, 2) + reason);
  } else {
    check_memory(wslay_event_send(frames_.get()));  // It has its own close frame ready.
  }
}

/// wslay's queue would refuse an answer once the peer has closed, and would close ahead of it.
void WebSocket::write_frame(wslay_opcode opcode, std::string_view payload) {
  const std::size_t size = payload.size();
  output_ += static_cast<char>(0x80 | opcode);  // The last frame of its message.
  if (size < 126) {
    output_ += static_cast<char>(size);
  } else {
    output_ += size <= UINT16_MAX ? '\x7E' + big_endian(size, 2) : '\x7F' + big_endian(size, 8);
  }
  output_ += payload;
}

ssize_t WebSocket::give_input(std::uint8_t* buffer, std::size_t size) {
  if (input_.empty()) {
    wslay_event_set_error(frames_.get(), WSLAY_ERR_WOULDBLOCK);
    return -1;
  }
  const std::size_t given = input_.copy(reinterpret_cast<char*>(buffer), size);
  input_.remove_prefix(given);
  return static_cast<ssize_t>(given);
}

void WebSocket::on_frame(const wslay_event_on_frame_recv_start_arg& frame) {
  in_text_frame_ = false;
  if (frame.opcode == WSLAY_CONNECTION_CLOSE && frame.payload_length == 1) {
    refuse(WSLAY_CODE_PROTOCOL_ERROR, "A close frame's code has two bytes.");
  }
  if (wslay_is_ctrl_frame(frame.opcode)) return;
  if (frame.opcode == WSLAY_BINARY_FRAME) {
    refuse(WSLAY_CODE_UNSUPPORTED_DATA, "Send each message as text.");
  } else if (frame.payload_length > protocol::max_request_bytes - text_.size()) {
    refuse(WSLAY_CODE_MESSAGE_TOO_BIG,
           fmt::format("A message may be {} bytes long at most.", protocol::max_request_bytes));
  } else {
    in_text_frame_ = true;
  }
}

void WebSocket::on_payload(std::string_view part) {
  if (in_text_frame_) text_ += part;
}

void WebSocket::on_message() {
  if (in_text_frame_) messages_.push_back(std::exchange(text_, {}));
}

void WebSocket::refuse(wslay_status_code code, std::string reason) {
  if (!close_frame_) close_frame_ = {.code = code, .reason = std::move(reason)};
  wslay_event_shutdown_read(frames_.get());
}

}  // namespace ttt::web
