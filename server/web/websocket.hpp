#pragma once

#include <wslay/wslay.h>

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/transport/stream.hpp"
#include "server/transport/transport.hpp"

namespace ttt::web {

/// Carries each protocol message as one text message of a WebSocket. wslay reads and writes the
/// frames, checks their UTF-8, and answers pings and the peer's close.
class WebSocket : public server::Transport {
 public:
  /// `first_bytes` came after the request that opened it, and are read from the stream already.
  WebSocket(std::shared_ptr<server::Stream> stream, std::string_view first_bytes);
  WebSocket(const WebSocket&) = delete;  // wslay holds its address.
  WebSocket& operator=(const WebSocket&) = delete;

  std::optional<Message> receive() override;
  bool has_ended() const override;
  void send(std::string_view lines) override;
  void close() override;

 private:
  struct Farewell {
    wslay_status_code code = WSLAY_CODE_NORMAL_CLOSURE;
    std::string reason;
  };

  static const wslay_event_callbacks callbacks;

  bool is_reading() const { return wslay_event_want_read(frames_.get()) != 0; }
  void decode(std::string_view bytes);
  ssize_t give_input(std::uint8_t* buffer, std::size_t size);
  void on_frame(const wslay_event_on_frame_recv_start_arg& frame);
  void on_payload(std::string_view part);
  void on_message();
  void refuse(wslay_status_code code, std::string reason);
  void flush();

  std::shared_ptr<server::Stream> stream_;
  std::unique_ptr<wslay_event_context, decltype(&wslay_event_context_free)> frames_;
  std::string_view input_;  ///< What wslay has yet to take, during `decode`.
  std::string output_;      ///< What wslay has written, during `flush`.
  bool in_text_frame_ = false;
  std::string text_;  ///< The message so far.
  std::list<std::string> messages_;
  Farewell farewell_;
};

}  // namespace ttt::web
