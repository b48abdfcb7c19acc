#pragma once

#include <wslay/wslay.h>

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ttt::web {

/// Carries each protocol message as one text message of a WebSocket. wslay reads the frames,
/// checks their UTF-8, and answers pings and the peer's close.
class WebSocket {
 public:
  WebSocket();
  WebSocket(const WebSocket&) = delete;  // wslay holds its address.
  WebSocket& operator=(const WebSocket&) = delete;

  void feed(std::string_view bytes);
  std::optional<std::string> next();

  /// Whether no more messages will come.
  bool has_ended() const { return !is_reading() && messages_.empty(); }

  /// Each line, ended by a newline, becomes a message.
  void send(std::string_view lines);
  void close();

  /// The bytes to send, after any of the calls above.
  std::string take_output() { return std::exchange(output_, {}); }

 private:
  struct CloseFrame {
    wslay_status_code code = WSLAY_CODE_NORMAL_CLOSURE;
    std::string reason;
  };

  static const wslay_event_callbacks callbacks;

  bool is_reading() const { return wslay_event_want_read(frames_.get()) != 0; }
  void write_frame(wslay_opcode opcode, std::string_view payload);
  ssize_t give_input(std::uint8_t* buffer, std::size_t size);
  void on_frame(const wslay_event_on_frame_recv_start_arg& frame);
  void on_payload(std::string_view part);
  void on_message();
  void refuse(wslay_status_code code, std::string reason);

  std::unique_ptr<wslay_event_context, decltype(&wslay_event_context_free)> frames_;
  std::string_view input_;  ///< What wslay has yet to take, during `feed`.
  std::string output_;
  bool in_text_frame_ = false;
  std::string text_;  ///< The message so far.
  std::list<std::string> messages_;
  std::optional<CloseFrame> close_frame_;  ///< If the peer has done wrong.
};

}  // namespace ttt::web
