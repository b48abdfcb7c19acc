#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/protocol/framing.hpp"

namespace ttt::net {

/// A TCP connection that carries lines: one reader, one writer, and a bound on both.
///
/// What is queued stays here until `flush`, so that the server can commit first. Pending reads and
/// writes keep the object alive, and the handlers are never called from inside its methods.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
  using Line = protocol::LineFramer::Line;

  struct Handlers {
    std::function<void(const Line&)> on_line;  ///< Not called for a blank line.
    std::function<void()> on_end;              ///< The peer will send no more, or is gone.
  };

  Connection(Socket socket, std::size_t max_line_bytes, Handlers handlers);

  void start();

  /// Adds a line, with its newline. A peer that is too far behind is dropped instead.
  void queue(std::string_view line);

  /// Calls no handler from now on, and closes once all that is queued has been flushed and sent.
  void queue_close();

  void flush();

  /// Closes at once, and calls no handler from now on.
  void abort();

 private:
  enum class Phase : std::uint8_t { open, closing, sending_last, draining };

  void read();
  void on_read(const asio::error_code& error, std::size_t size);
  bool deliver_lines();
  void resume_reading();
  void write();
  void on_all_sent();
  void close_after(std::chrono::seconds delay);
  void close_socket();
  std::size_t unsent() const { return queued_.size() + sending_.size(); }

  Socket socket_;
  Handlers handlers_;
  protocol::LineFramer framer_;
  std::string queued_;
  std::string sending_;
  std::unique_ptr<asio::steady_timer> close_timer_;
  Phase phase_ = Phase::open;
  bool reading_paused_ = false;
  bool input_ended_ = false;
  bool waiting_to_write_ = false;

  // Small on purpose. It is all that an idle peer costs, and all that a flooding peer can have
  // handled in one turn of the event loop before everyone else has theirs.
  std::array<char, 256> inbox_{};
};

}  // namespace ttt::net
